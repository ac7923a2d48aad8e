package bootstrap

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// gate lets in the bearers of tokens that RBAC allows to get a path. The filter for this in
// controller-runtime would link k8s.io/apiserver, with its CEL engine, into every operator.
type gate struct {
	tokens authenticationclient.TokenReviewInterface
	access authorizationclient.SubjectAccessReviewInterface
	// reviews keeps strangers from flooding the API server in the operator's name,
	// and admitted keeps them from crowding out Prometheus.
	reviews  *rate.Limiter
	admitted *cache.LRUExpireCache
}

type visit struct{ token, path string }

func requireRBAC(cfg *rest.Config, httpClient *http.Client) (metricsserver.Filter, error) {
	authentication, authenticationErr := authenticationclient.NewForConfigAndClient(cfg, httpClient)
	authorization, authorizationErr := authorizationclient.NewForConfigAndClient(cfg, httpClient)
	if err := errors.Join(authenticationErr, authorizationErr); err != nil {
		return nil, err
	}
	return gate{
		tokens:   authentication.TokenReviews(),
		access:   authorization.SubjectAccessReviews(),
		reviews:  rate.NewLimiter(2, 20),
		admitted: cache.NewLRUExpireCache(64),
	}.filter, nil
}

func (g gate) filter(log logr.Logger, next http.Handler) (http.Handler, error) {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		code, err := g.admit(request)
		if err != nil {
			log.Error(err, "Cannot check a request for metrics")
		}
		if code != http.StatusOK {
			http.Error(w, http.StatusText(code), code)
			return
		}
		next.ServeHTTP(w, request)
	}), nil
}

// admit returns the HTTP status that a request deserves.
func (g gate) admit(request *http.Request) (int, error) {
	token, found := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	if !found {
		return http.StatusUnauthorized, nil
	}
	v := visit{token: token, path: request.URL.Path}
	if _, known := g.admitted.Get(v); known {
		return http.StatusOK, nil
	}
	if !g.reviews.Allow() {
		return http.StatusTooManyRequests, nil
	}
	code, err := g.review(request.Context(), v)
	if code == http.StatusOK {
		g.admitted.Add(v, true, 5*time.Minute)
	}
	return code, err
}

func (g gate) review(ctx context.Context, v visit) (int, error) {
	identity, err := g.tokens.Create(ctx, &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: v.token}}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusInternalServerError, err
	}
	if !identity.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}
	user := identity.Status.User
	extra := map[string]authorizationv1.ExtraValue{}
	for key, values := range user.Extra {
		extra[key] = authorizationv1.ExtraValue(values)
	}
	access, err := g.access.Create(ctx, &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: extra,
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: v.path},
	}}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusInternalServerError, err
	}
	if !access.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
