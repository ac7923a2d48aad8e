package bootstrap

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// ExportWhileLeading serves the collector's metrics while this replica leads.
// A standby that served them too would double every sum.
func ExportWhileLeading(mgr manager.Manager, collector prometheus.Collector) error {
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		err := metrics.Registry.Register(collector)
		// The registry is the process's, and tests run several managers in one.
		if errors.As(err, &prometheus.AlreadyRegisteredError{}) {
			return nil
		}
		if err != nil {
			return err
		}
		<-ctx.Done()
		metrics.Registry.Unregister(collector)
		return nil
	}))
}

func (o *Operator) metricsOptions() metricsserver.Options {
	options := metricsserver.Options{BindAddress: o.MetricsAddress}
	if o.SecureMetrics {
		options.SecureServing, options.FilterProvider = true, requireRBAC
	}
	return options
}

// requireRBAC lets in the bearers of tokens that RBAC allows to get the path. The same filter in
// controller-runtime would link k8s.io/apiserver, with its CEL engine, into every operator.
func requireRBAC(cfg *rest.Config, httpClient *http.Client) (metricsserver.Filter, error) {
	authentication, authenticationErr := authenticationclient.NewForConfigAndClient(cfg, httpClient)
	authorization, authorizationErr := authorizationclient.NewForConfigAndClient(cfg, httpClient)
	if err := errors.Join(authenticationErr, authorizationErr); err != nil {
		return nil, err
	}
	return func(log logr.Logger, next http.Handler) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			code, err := review(request, authentication, authorization)
			if err != nil {
				log.Error(err, "Cannot check a request for metrics")
			}
			if code != http.StatusOK {
				http.Error(w, http.StatusText(code), code)
				return
			}
			next.ServeHTTP(w, request)
		}), nil
	}, nil
}

// review returns the HTTP status that a request deserves.
func review(request *http.Request, authentication *authenticationclient.AuthenticationV1Client, authorization *authorizationclient.AuthorizationV1Client) (int, error) {
	token, found := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	if !found {
		return http.StatusUnauthorized, nil
	}
	identity, err := authentication.TokenReviews().Create(request.Context(),
		&authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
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
	access, err := authorization.SubjectAccessReviews().Create(request.Context(), &authorizationv1.SubjectAccessReview{
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User: user.Username, UID: user.UID, Groups: user.Groups, Extra: extra,
			NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: request.URL.Path},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusInternalServerError, err
	}
	if !access.Status.Allowed {
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
