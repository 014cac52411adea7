package webhook

import (
	"encoding/json"
	"net/http"
)

// Handshake is a sender's test of a trigger's URL, which is no event. It is zero for any other request.
type Handshake struct {
	// Challenge is set for Slack's url_verification, which wants it echoed.
	Challenge string
	// Ping is set for GitHub's ping.
	Ping bool
}

// HandshakeIn returns the handshake in a request from a kind of sender. It checks no signature.
func HandshakeIn(kind string, h http.Header, body []byte) Handshake {
	var event struct {
		Type      string `json:"type"`
		Challenge string `json:"challenge"`
	}
	if kind == "slack" && json.Unmarshal(body, &event) == nil && event.Type == "url_verification" {
		return Handshake{Challenge: event.Challenge}
	}
	return Handshake{Ping: kind == "github" && h.Get("X-GitHub-Event") == "ping"}
}
