package task

import "strings"

// MaxRequestID is the most bytes in a request id.
const MaxRequestID = 200

// Once is part of every request that acts.
type Once struct {
	// RequestID makes a repeat of the call return the first one's result, and do nothing.
	RequestID Literal `json:"request_id,omitempty"`
}

// TakeRequestID checks the id, and removes it from the request.
func (o *Once) TakeRequestID() (string, error) {
	id := string(o.RequestID)
	o.RequestID = ""
	if strings.TrimSpace(id) == "" || len(id) > MaxRequestID {
		return "", invalid("request_id", "must be 1 to %d bytes of text; send a UUID, or leave it out", MaxRequestID)
	}
	return id, nil
}
