package keys

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// api-service refuses a token that was issued after its own clock's present.
const clockSkew = 10 * time.Minute

// Token is what an agent shows to api-service.
type Token struct {
	Text    string
	Agent   string
	Expires time.Time
}

type claims struct {
	jwt.RegisteredClaims

	Data struct {
		Name string `json:"name"`
	} `json:"data"`
}

// Term is the time for which one token is handed out, and the longer time for which it is valid.
type Term struct {
	Start    time.Time
	Lifetime time.Duration
}

// CurrentTerm returns the term that covers now. Terms follow each other from origin, each half
// a lifetime after the last, so a token that has just been replaced is valid for as long again.
func CurrentTerm(origin, now time.Time, lifetime time.Duration) Term {
	return Term{Start: origin.Add(max(now.Sub(origin), 0).Truncate(lifetime / 2)), Lifetime: lifetime}
}

// Renewal is when the next term starts.
func (t Term) Renewal() time.Time { return t.Start.Add(t.Lifetime / 2) }

// Mint returns the token of an agent for a term. RS512 signs without randomness, so the token
// is the same every time, and nothing has to remember it.
func (k Key) Mint(agent string, term Term) (Token, error) {
	var content claims
	content.IssuedAt = jwt.NewNumericDate(term.Start.Add(-clockSkew))
	content.ExpiresAt = jwt.NewNumericDate(term.Start.Add(term.Lifetime))
	content.Data.Name = agent
	text, err := jwt.NewWithClaims(jwt.SigningMethodRS512, content).SignedString(k.private)
	return Token{Text: text, Agent: agent, Expires: content.ExpiresAt.Time}, err
}

// Signed reports whether this key made the token's signature.
func (k Key) Signed(token Token) bool {
	_, err := jwt.Parse(token.Text, func(*jwt.Token) (any, error) { return &k.private.PublicKey, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodRS512.Alg()}), jwt.WithoutClaimsValidation())
	return err == nil
}

// ParseToken reads a token's claims. It checks neither the signature nor the time.
func ParseToken(text string) (Token, error) {
	var content claims
	// The parser's own errors can quote parts of the token.
	if _, _, err := jwt.NewParser().ParseUnverified(text, &content); err != nil {
		return Token{}, errors.New("it is not a JWT")
	}
	if content.Data.Name == "" || content.ExpiresAt == nil {
		return Token{}, errors.New("it lacks the claim data.name or exp, so it is not an agent's token")
	}
	return Token{Text: text, Agent: content.Data.Name, Expires: content.ExpiresAt.Time}, nil
}
