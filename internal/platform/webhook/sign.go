package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The headers that carry "sha256=<hex>" of the body, by kind of message.
const (
	CallbackHeader = "X-RCI-Signature"
	ToolHeader     = "X-Oberik-Signature"
	EventHeader    = "X-Signature"
)

const (
	idHeader          = "webhook-id"
	timestampHeader   = "webhook-timestamp"
	standardHeader    = "webhook-signature"
	idempotencyHeader = "Idempotency-Key"
	secretPrefix      = "whsec_"
)

// Headers returns the headers with which Send posts m at the given time.
func Headers(m Message, now time.Time) http.Header {
	timestamp := strconv.FormatInt(now.Unix(), 10)
	h := http.Header{}
	h.Set("Content-Type", "application/json")
	h.Set("User-Agent", "Nightshift")
	h.Set(idHeader, m.ID)
	h.Set(timestampHeader, timestamp)
	if m.IdempotencyKey != "" {
		h.Set(idempotencyHeader, m.IdempotencyKey)
	}
	if len(m.Secrets) == 0 {
		return h
	}
	var plain, standard []string
	for _, secret := range m.Secrets {
		plain = append(plain, "sha256="+hex.EncodeToString(mac([]byte(secret), "", m.Body)))
		standard = append(standard, "v1,"+base64.StdEncoding.EncodeToString(standardMAC(secret, m.ID, timestamp, m.Body)))
	}
	if m.SignatureHeader == CallbackHeader {
		plain = plain[:1] // callback receivers compare the whole header with one signature
	}
	h.Set(m.SignatureHeader, strings.Join(plain, ","))
	h.Set(standardHeader, strings.Join(standard, " "))
	return h
}

func mac(key []byte, prefix string, body []byte) []byte {
	h := hmac.New(sha256.New, key)
	h.Write([]byte(prefix))
	h.Write(body)
	return h.Sum(nil)
}

func standardMAC(secret, id, timestamp string, body []byte) []byte {
	key, _ := standardKey(secret)
	return mac(key, id+"."+timestamp+".", body)
}

// standardKey decodes "whsec_" and padded base64. A secret of any other form is its own key.
func standardKey(secret string) (key []byte, decoded bool) {
	if rest, ok := strings.CutPrefix(secret, secretPrefix); ok {
		if key, err := base64.StdEncoding.DecodeString(rest); err == nil && len(key) > 0 {
			return key, true
		}
	}
	return []byte(secret), false
}
