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

var responsesAPI = protocol{route: "/responses", respond: respondAsResponses}

func respondAsResponses(w http.ResponseWriter, _ object, r reply) {
	item := object{
		"type": "message", "id": "msg_" + r.id, "role": "assistant",
		"content": []object{{"type": "output_text", "text": r.text}},
	}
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
}

var messagesAPI = protocol{route: "/v1/messages", otherAnswer: `{"input_tokens":1}`, respond: respondAsMessages}

func respondAsMessages(w http.ResponseWriter, request object, r reply) {
	block := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": r.text}
	stop := "end_turn"
	if r.name != "" {
		block = object{"type": "tool_use", "id": r.id, "name": r.name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(r.input)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	stream(w,
		object{
			"type": "message_start",
			"message": object{
				"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": request["model"],
				"content": []any{}, "usage": usage,
			},
		},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	)
}

func candidate(part object) object {
	return object{
		"candidates": []object{
			{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"},
		},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
}

// Gemini streams only the conversation. For its other requests, any JSON will do as an answer.
var geminiAPI = protocol{
	route: ":streamGenerateContent", otherAnswer: encode(candidate(object{"text": "{}"})), respond: respondAsGemini,
}

func respondAsGemini(w http.ResponseWriter, _ object, r reply) {
	part := object{"text": r.text}
	if r.name != "" {
		part = object{"functionCall": object{"name": r.name, "args": r.input}}
	}
	stream(w, candidate(part))
}

var chatAPI = protocol{route: "/chat/completions", respond: respondAsChat}

func respondAsChat(w http.ResponseWriter, request object, r reply) {
	message := object{"role": "assistant", "content": r.text}
	finish := "stop"
	if r.name != "" {
		function := object{"name": r.name, "arguments": encode(r.input)}
		call := object{"index": 0, "id": r.id, "type": "function", "function": function}
		message = object{"role": "assistant", "tool_calls": []object{call}}
		finish = "tool_calls"
	}
	choice := object{"index": 0, "finish_reason": finish}
	answer := object{
		"id": r.id, "model": request["model"], "choices": []object{choice},
		"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}
	if request["stream"] != true {
		answer["object"] = "chat.completion"
		choice["message"] = message
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(answer))
		return
	}
	answer["object"] = "chat.completion.chunk"
	choice["delta"] = message
	stream(w, answer)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
