// Package seal keeps a result in the store so that only whoever has the inputs behind it can read it.
//
// A result quotes the screen, which may show any input in any form. Sealed, it
// holds none of them, and still comes back exactly as it was.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
)

// Key is derived from inputs, and is never stored.
type Key [32]byte

// New returns the key of some plain data. A guess at the data costs rounds hashes, and needs the salt.
func New(data any, salt string, rounds int) Key {
	text, _ := json.Marshal(data) // Maps are written in order, so equal data gives equal text.
	key, _ := pbkdf2.Key(sha256.New, string(text), []byte("errand sealed by "+salt), rounds, len(Key{}))
	return Key(key)
}

// Digest tells keys apart without giving them away.
func (k Key) Digest() string {
	sum := sha256.Sum256(k[:])
	return hex.EncodeToString(sum[:12])
}

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k[:]) // The key has the right length.
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// Seal returns plain data as text that only this key opens.
func (k Key) Seal(data any) string {
	text, _ := json.Marshal(data)
	return base64.StdEncoding.EncodeToString(k.cipher().Seal(nil, nil, text, nil))
}

// Open decodes what Seal returned into data.
func (k Key) Open(sealed string, data any) error {
	text, err := base64.StdEncoding.DecodeString(sealed)
	if err == nil {
		text, err = k.cipher().Open(nil, nil, text, nil)
	}
	if err != nil {
		return errors.New("the stored result is damaged")
	}
	return json.Unmarshal(text, data)
}
