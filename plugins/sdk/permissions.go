package sdk

// Permissions is a named set of rules on calls of tools. Package toolrule reads their spelling.
// kit's own hook checks Deny and Ask too, so the bundle's hooks include what that needs.
type Permissions struct {
	Item
	// Reason is for the model and the person, when a rule stops a call.
	Reason string
	// Deny beats Ask, and Ask beats Allow. A client must allow nothing but what a rule says as it is written.
	Deny, Ask, Allow []string
}

// Decision is what a permission rule does with a call.
type Decision string

// The decisions.
const (
	Deny  Decision = "deny"
	Ask   Decision = "ask"
	Allow Decision = "allow"
)

// Decisions lists the decisions, the strongest first.
func Decisions() []Decision { return []Decision{Deny, Ask, Allow} }

// Rules returns the rules that have one decision.
func (p Permissions) Rules(decision Decision) []string {
	switch decision {
	case Deny:
		return p.Deny
	case Ask:
		return p.Ask
	default:
		return p.Allow
	}
}
