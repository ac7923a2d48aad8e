package google

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	"github.com/googleapis/gax-go/v2/apierror"
	"google.golang.org/api/googleapi"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Verdict is what the error of a write says about making it again.
type Verdict int

const (
	// Unanswered is an outage, or trouble with the credentials. The call may have been carried out.
	Unanswered Verdict = iota
	// Contended is a running operation, a rate limit, or a state that changed since it was read.
	Contended
	// Refused will be the answer again until something changes.
	Refused
)

var raceWords = regexp.MustCompile(`(?i)operation|fingerprint|resource.?version`)

// Judge classifies the error of a write.
func Judge(err error) Verdict {
	if errors.Is(err, ErrNoToken) {
		return Unanswered
	}
	if reply, isHTTP := errors.AsType[*googleapi.Error](err); isHTTP {
		return judgeHTTP(reply)
	}
	switch status.Code(err) {
	case codes.Aborted, codes.AlreadyExists, codes.NotFound, codes.ResourceExhausted:
		return Contended
	case codes.FailedPrecondition:
		// The same code serves a busy cluster, a stale fingerprint and lasting refusals.
		detail, _ := apierror.FromError(err)
		if detail.Reason() == "CLUSTER_ALREADY_HAS_OPERATION" || raceWords.MatchString(Message(err)) {
			return Contended
		}
		return Refused
	case codes.InvalidArgument, codes.PermissionDenied, codes.OutOfRange, codes.Unimplemented:
		return Refused
	default:
		return Unanswered
	}
}

func judgeHTTP(reply *googleapi.Error) Verdict {
	passing := func(item googleapi.ErrorItem) bool {
		return item.Reason == "resourceNotReady" || item.Reason == "rateLimitExceeded"
	}
	switch {
	case slices.Contains([]int{http.StatusNotFound, http.StatusConflict, http.StatusPreconditionFailed, http.StatusTooManyRequests}, reply.Code),
		slices.ContainsFunc(reply.Errors, passing):
		return Contended
	case reply.Code == http.StatusBadRequest || reply.Code == http.StatusForbidden:
		return Refused
	default:
		return Unanswered
	}
}

// Message returns Google's own words, without the details that differ from one call to the next.
func Message(err error) string {
	if reply, isHTTP := errors.AsType[*googleapi.Error](err); isHTTP && reply.Message != "" {
		return reply.Message
	}
	if reply, isRPC := errors.AsType[*apierror.APIError](err); isRPC && reply.GRPCStatus() != nil {
		return reply.GRPCStatus().Message()
	}
	return err.Error()
}

func isNotFound(err error) bool {
	if reply, isHTTP := errors.AsType[*googleapi.Error](err); isHTTP {
		return reply.Code == http.StatusNotFound
	}
	return status.Code(err) == codes.NotFound && !errors.Is(err, ErrNoToken)
}

// readError keeps request IDs out of a condition, where each new text would be a new write.
type readError struct {
	what  string
	cause error
}

func (e readError) Error() string { return "reading " + e.what + ": " + Message(e.cause) }
func (e readError) Unwrap() error { return e.cause }

func reading(what string, err error) error {
	if err == nil {
		return nil
	}
	return readError{what, err}
}

// optional turns the error for a missing resource into a nil resource.
func optional[T any](resource *T, err error) (*T, error) {
	if isNotFound(err) {
		return nil, nil
	}
	return resource, err
}
