// Package seal encrypts what is stored, and derives the keys that sign tokens.
package seal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MinKeyLength is meant to rule out passwords. Keys go through HKDF, which is too fast to protect a guessable one.
const MinKeyLength = 32

// A sealed value is the format byte, the key's 4-byte id, a 12-byte nonce, and AES-256-GCM's output.
const (
	format     = 1
	headerSize = 5
)

// ErrUnknownKey means that a value was sealed by a key that is not in the ring.
var ErrUnknownKey = errors.New("stored data was sealed by a key that is not in NIGHTSHIFT_ENCRYPTION_KEY: put that key back in the list")

// Keyring seals with its first key and opens with any.
type Keyring struct{ keys []key }

type key struct {
	secret []byte
	header []byte
	aead   cipher.AEAD
}

// Parse reads a comma-separated list of keys.
func Parse(list string) (*Keyring, error) {
	ring := &Keyring{}
	for i, text := range strings.Split(list, ",") {
		secret := []byte(strings.TrimSpace(text))
		if len(secret) < MinKeyLength {
			return nil, fmt.Errorf("key %d has %d characters and needs %d: make one with `openssl rand -base64 32`", i+1, len(secret), MinKeyLength)
		}
		block, err := aes.NewCipher(derive(secret, "seal"))
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		header := append([]byte{format}, derive(secret, "key id")[:headerSize-1]...)
		ring.keys = append(ring.keys, key{secret: secret, header: header, aead: aead})
	}
	return ring, nil
}

// Seal encrypts plain under the first key.
func (r *Keyring) Seal(plain []byte) []byte {
	k := r.keys[0]
	out := make([]byte, headerSize, headerSize+len(plain)+k.aead.Overhead())
	copy(out, k.header)
	return k.aead.Seal(out, nil, plain, k.header)
}

// Open decrypts a sealed value.
func (r *Keyring) Open(sealed []byte) ([]byte, error) {
	for _, k := range r.keys {
		if bytes.HasPrefix(sealed, k.header) {
			return k.aead.Open(nil, nil, sealed[headerSize:], k.header)
		}
	}
	return nil, ErrUnknownKey
}

// Headers returns, for each key in order, the bytes that start every value that it sealed.
func (r *Keyring) Headers() [][]byte {
	headers := make([][]byte, len(r.keys))
	for i, k := range r.keys {
		headers[i] = slices.Clone(k.header)
	}
	return headers
}

// Derive returns, for each key in order, an independent key for another purpose.
func (r *Keyring) Derive(purpose string) [][]byte {
	derived := make([][]byte, len(r.keys))
	for i, k := range r.keys {
		derived[i] = derive(k.secret, purpose)
	}
	return derived
}

func derive(secret []byte, purpose string) []byte {
	out, err := hkdf.Key(sha256.New, secret, nil, "nightshift "+purpose, sha256.Size)
	if err != nil {
		panic(err) // only a wrong length can fail
	}
	return out
}
