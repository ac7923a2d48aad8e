package gkesim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// restError is an error of a REST API, which has a reason beside its code.
type restError struct {
	code    codes.Code
	Domain  string `json:"domain"`
	Message string `json:"message"`
	Reason  string `json:"reason"`
}

func (e *restError) Error() string { return e.Message }

func (e *restError) GRPCStatus() *status.Status { return status.New(e.code, e.Message) }

func refuse(code codes.Code, reason, format string, args ...any) *restError {
	return &restError{code: code, Domain: "global", Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func notFound(path string) error {
	return refuse(codes.NotFound, "notFound", "The resource '%s' was not found", path)
}

// restCodes maps a gRPC code to the HTTP status and the reason that it has by default.
var restCodes = map[codes.Code]struct {
	status int
	reason string
}{
	codes.InvalidArgument:    {http.StatusBadRequest, "invalid"},
	codes.FailedPrecondition: {http.StatusBadRequest, "failedPrecondition"},
	codes.Unauthenticated:    {http.StatusUnauthorized, "authError"},
	codes.PermissionDenied:   {http.StatusForbidden, "forbidden"},
	codes.NotFound:           {http.StatusNotFound, "notFound"},
	codes.AlreadyExists:      {http.StatusConflict, "alreadyExists"},
	codes.Aborted:            {http.StatusPreconditionFailed, "conditionNotMet"},
	codes.ResourceExhausted:  {http.StatusTooManyRequests, "rateLimitExceeded"},
	codes.Unimplemented:      {http.StatusNotImplemented, "notImplemented"},
	codes.Unavailable:        {http.StatusServiceUnavailable, "backendError"},
	codes.Internal:           {http.StatusInternalServerError, "internalError"},
}

// answerREST passes a REST call through answer, and writes the reply or the error as JSON.
func (s *Simulator) answerREST(
	w http.ResponseWriter, r *http.Request, call Call, handler func(context.Context) (any, error),
) {
	reply, err := s.answer(r.Context(), call, handler)
	code := http.StatusOK
	if err != nil {
		code, reply = errorReply(err)
	}
	body, err := encode(reply)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(code)
	_, _ = w.Write(body)
}

func encode(reply any) ([]byte, error) {
	if message, ok := reply.(proto.Message); ok {
		return protojson.Marshal(message)
	}
	return json.Marshal(reply)
}

func errorReply(err error) (code int, reply any) {
	mapped, known := restCodes[status.Code(err)]
	if !known {
		mapped = restCodes[codes.Internal]
	}
	detail, ok := errors.AsType[*restError](err)
	if !ok {
		detail = refuse(status.Code(err), mapped.reason, "%s", status.Convert(err).Message())
	}
	type body struct {
		Code    int          `json:"code"`
		Message string       `json:"message"`
		Errors  []*restError `json:"errors"`
	}
	return mapped.status, map[string]body{"error": {mapped.status, detail.Message, []*restError{detail}}}
}

// maxPageSize is Compute Engine's default and largest page.
const maxPageSize = 500

// page cuts the page that a request asks for out of a list.
func page[T any](r *http.Request, items []T) (_ []T, nextToken string) {
	start, _ := strconv.Atoi(r.URL.Query().Get("pageToken"))
	size, _ := strconv.Atoi(r.URL.Query().Get("maxResults"))
	if size <= 0 || size > maxPageSize {
		size = maxPageSize
	}
	start = min(max(start, 0), len(items))
	if end := start + size; end < len(items) {
		return items[start:end], strconv.Itoa(end)
	}
	return items[start:], ""
}
