package store

import "time"

// DocumentState is where a business document stands with its partner.
type DocumentState string

// Sending is the time between spending a number and knowing the outcome; users see it as Waiting.
const (
	Waiting            DocumentState = "waiting"
	Sending            DocumentState = "sending"
	Sent               DocumentState = "sent"
	Doubted            DocumentState = "in_doubt"
	Aside              DocumentState = "set_aside"
	Abandoned          DocumentState = "abandoned"
	Accepted           DocumentState = "accepted"
	AcceptedWithErrors DocumentState = "accepted_with_errors"
	Rejected           DocumentState = "rejected"
	Overdue            DocumentState = "overdue"
)

// Document identifies one business document, such as an invoice, and its place in what is sent.
type Document struct {
	// Kind keeps apart documents of different types that have the same key.
	Kind string `json:"kind"`
	Key  string `json:"key"`
	// Hash covers the content alone: no envelope and no defaulted date.
	Hash string `json:"hash"`
	// Group and Position are how an acknowledgement refers to it.
	Group    int64  `json:"group"`
	Position string `json:"position"`
}

// Verdict is the ledger's answer to "may this document be sent?".
type Verdict struct {
	Action Action
	// Reason says, for Skip and Conflict, what the ledger knows.
	Reason string
}

// Action is what to do with a screened document.
type Action int

// A document is sent, skipped because the same content has gone, or set aside because other content has.
const (
	Send Action = iota
	Skip
	Conflict
)

// Counter names a sequence of numbers that the engine keeps for a relationship.
type Counter struct {
	Relationship string
	Name         string
	// Start is the least number that it gives, and Max the greatest: it does not wrap.
	Start, Max int64
}

// Number is one value of a named counter.
type Number struct {
	Counter string
	Value   int64
}

// Spending is what one attempt uses up.
type Spending struct {
	Relationship string
	// Number is the control number of the whole, and Also those of its parts. None is ever accepted twice.
	Number Number
	Also   []Number
	// Documents are claimed with it.
	Documents []Document
	// AcknowledgeWithin, if set, makes the documents overdue that long after they are sent.
	AcknowledgeWithin time.Duration
}

// NumberState is what became of a control number.
type NumberState string

// A number is drawn until its attempt has an outcome, and skipped if nothing left.
const (
	NumberDrawn   NumberState = "drawn"
	NumberSent    NumberState = "sent"
	NumberSkipped NumberState = "skipped"
	NumberDoubted NumberState = "in_doubt"
)

// NumberRecord is a row of the number ledger.
type NumberRecord struct {
	Relationship string      `json:"relationship"`
	Counter      string      `json:"counter"`
	Number       int64       `json:"number"`
	State        NumberState `json:"state"`
	Port         string      `json:"port"`
	Run          int64       `json:"run"`
	Delivery     int64       `json:"delivery"`
	Documents    int         `json:"documents"`
	Address      string      `json:"address,omitempty"`
	Time         time.Time   `json:"time"`
}

// DocumentRecord is a row of the document ledger.
type DocumentRecord struct {
	Document
	Relationship string        `json:"relationship"`
	State        DocumentState `json:"state"`
	// Number is the control number under which it last went out, or zero.
	Number   int64     `json:"number"`
	Port     string    `json:"port"`
	Run      int64     `json:"run"`
	Delivery int64     `json:"delivery"`
	Updated  time.Time `json:"updated"`
	Story    []Event   `json:"story"`
}

// Event is one line of a document's story.
type Event struct {
	Time   time.Time     `json:"time"`
	State  DocumentState `json:"state"`
	Number int64         `json:"number,omitempty"`
	Detail string        `json:"detail,omitempty"`
}

// DocumentQuery selects documents. A zero field selects all.
type DocumentQuery struct {
	Relationship string
	Key          string
	Number       int64
	Delivery     int64
	State        DocumentState
	Limit        int
}

// DocumentChange is a partner's verdict on a document. It applies only if the document last went out under Number.
type DocumentChange struct {
	Relationship string
	Kind, Key    string
	Number       int64
	State        DocumentState
	Detail       string
}
