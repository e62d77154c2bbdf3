//go:build clients && unix

package clients

import (
	"fmt"
	"net/http"
)

// stream sends server-sent events. One that has a type is named after it.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

var responsesAPI = protocol{route: "/responses", respond: func(w http.ResponseWriter, _ object, r reply) {
	item := object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}}
	if r.name != "" {
		item = object{"type": "function_call", "call_id": r.id, "name": r.name, "arguments": encode(r.input)}
		if r.namespace != "" {
			item["namespace"] = r.namespace
		}
	}
	response := object{"id": "resp_" + r.id}
	stream(w,
		object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response},
	)
}}

var messagesAPI = protocol{route: "/v1/messages", aside: `{"input_tokens":1}`, respond: func(w http.ResponseWriter, request object, r reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.name != "" {
		block = object{"type": "tool_use", "id": r.id, "name": r.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	stream(w,
		object{"type": "message_start", "message": object{"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": request["model"], "content": []any{}, "usage": usage}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	)
}}

func candidate(part object) object {
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
}

// Gemini streams only the conversation. Its questions on the side take any JSON for an answer.
var geminiAPI = protocol{route: ":streamGenerateContent", aside: encode(candidate(object{"text": "{}"})), respond: func(w http.ResponseWriter, _ object, r reply) {
	part := object{"text": r.text}
	if r.name != "" {
		part = object{"functionCall": object{"name": r.name, "args": r.input}}
	}
	stream(w, candidate(part))
}}

var chatAPI = protocol{route: "/chat/completions", respond: func(w http.ResponseWriter, request object, r reply) {
	message, finish := object{"role": "assistant", "content": r.text}, "stop"
	if r.name != "" {
		call := object{"index": 0, "id": r.id, "type": "function", "function": object{"name": r.name, "arguments": encode(r.input)}}
		message, finish = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	choice := object{"index": 0, "finish_reason": finish}
	answer := object{"id": r.id, "model": request["model"], "choices": []object{choice}, "usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}
	if request["stream"] != true {
		answer["object"], choice["message"] = "chat.completion", message
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(answer))
		return
	}
	answer["object"], choice["delta"] = "chat.completion.chunk", message
	stream(w, answer)
	fmt.Fprint(w, "data: [DONE]\n\n")
}}
