// Package access decides who is calling, and manages projects, keys, tokens, console sign-ins and subjects.
package access

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store       *store.Store
	Announcer   *announce.Announcer
	Development bool
	// TokenKeys verify tokens. The first also signs them.
	TokenKeys [][]byte
}

const (
	testKeyPrefix = "kp_test_"
	liveKeyPrefix = "kp_live_"
	tokenIssuer   = "nightshift"
	defaultExpiry = 900
	// maxToken is half of the server's limit on request headers, so that every minted token fits in a request.
	maxToken = 64 << 10
)

// AuthenticateKey returns the caller that a project key stands for.
func (s *Service) AuthenticateKey(ctx context.Context, key string) (core.Caller, error) {
	if strings.HasPrefix(key, testKeyPrefix) && !s.Development {
		return core.Caller{}, core.Errorf(core.Unauthorized, "a kp_test_ key is refused in production: use a kp_live_ key")
	}
	caller, err := s.Store.KeyHolder(ctx, hashKey(key))
	if core.KindOf(err) == core.NotFound {
		return caller, core.Errorf(core.Unauthorized, "the project key is wrong or has been revoked")
	}
	return caller, err
}

// hashKey needs no salt or stretching, because a key is 130 random bits.
func hashKey(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// TokenRequest asks for an end-user's token.
type TokenRequest struct {
	core.Grant
	ExpiresIn int `json:"expires_in,omitempty" minimum:"1" maximum:"86400" doc:"Seconds. Default 900."`
}

// Token is an end-user's credential.
type Token struct {
	AccessToken string `json:"access_token" doc:"Send it in Authorization: Bearer."`
	TokenType   string `json:"token_type" enum:"Bearer" doc:"Always Bearer."`
	ExpiresIn   int    `json:"expires_in" doc:"How many seconds it is valid for."`
}

type claims struct {
	jwt.RegisteredClaims
	Project uuid.UUID  `json:"project"`
	Grant   core.Grant `json:"grant"`
	// Minted is in Unix microseconds, since whole seconds could not tell a token from just before an erasure from one just after.
	Minted int64 `json:"minted"`
}

// MintToken signs a grant. Tokens are not stored, so the only way to stop one early is to disable or erase its subject.
func (s *Service) MintToken(_ context.Context, caller core.Caller, req TokenRequest) (Token, error) {
	if err := req.Check(""); err != nil {
		return Token{}, err
	}
	seconds := cmp.Or(req.ExpiresIn, defaultExpiry)
	// A JWT's times are whole seconds. Rounding up makes the token last at least expires_in.
	expiry := time.Now().Add(time.Duration(seconds+1)*time.Second - 1)
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Issuer: tokenIssuer, Subject: req.Subject, ExpiresAt: jwt.NewNumericDate(expiry)},
		Project:          caller.ProjectID, Grant: req.Grant, Minted: core.Now().UnixMicro(),
	}).SignedString(s.TokenKeys[0])
	if len(signed) > maxToken {
		return Token{}, core.Errorf(core.Invalid, "the token would be larger than %d KiB: shorten roles, allowed_tools or allowed_agents", maxToken>>10)
	}
	return Token{AccessToken: signed, TokenType: "Bearer", ExpiresIn: seconds}, err
}

// AuthenticateToken returns the caller that an end-user's token stands for.
func (s *Service) AuthenticateToken(ctx context.Context, token string) (core.Caller, error) {
	var got claims
	_, err := jwt.ParseWithClaims(token, &got, func(*jwt.Token) (any, error) {
		var keys jwt.VerificationKeySet
		for _, key := range s.TokenKeys {
			keys.Keys = append(keys.Keys, key)
		}
		return keys, nil
	}, jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithIssuer(tokenIssuer), jwt.WithExpirationRequired(), jwt.WithStrictDecoding())
	switch {
	case strings.HasPrefix(token, "kp_"):
		return core.Caller{}, core.Errorf(core.Unauthorized, "that is a project key: send it in X-API-Key, not in Authorization")
	case errors.Is(err, jwt.ErrTokenExpired):
		return core.Caller{}, core.Errorf(core.Unauthorized, "the token has expired: mint a new one")
	case err != nil:
		return core.Caller{}, core.Errorf(core.Unauthorized, "the token is not valid: mint one with POST /api/projects/{project_id}/token")
	}
	subject, err := s.Store.EnabledSubject(ctx, got.Project, got.Grant)
	switch {
	case core.KindOf(err) == core.NotFound:
		return core.Caller{}, core.Errorf(core.Unauthorized, "the token's project has been deleted")
	case err == nil && subject.ErasedAt != nil && got.Minted <= subject.ErasedAt.UnixMicro():
		return core.Caller{}, store.ErrTokenErased
	}
	return core.Caller{ProjectID: got.Project, Token: &got.Grant, Minted: new(time.UnixMicro(got.Minted)), Revision: &subject.Revision}, err
}
