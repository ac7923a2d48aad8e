package controlplane

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/apis/audit"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/apiserver/pkg/apis/audit/validation"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

const (
	auditPolicyFile = "audit-policy.json"
	oidcCAFile      = "oidc-ca.crt"
)

// SpecFiles checks the files in a spec, which its schema cannot. It returns them encoded anew,
// so that the API server reads just what was checked, and an edited comment restarts nothing.
func SpecFiles(spec *v1alpha1.TenantSpec) (files pki.Files, err error) {
	files = pki.Files{}
	if spec.AuditPolicy != "" {
		if files[auditPolicyFile], err = auditPolicy(spec.AuditPolicy); err != nil {
			return nil, fmt.Errorf("spec.auditPolicy: %w", err)
		}
	}
	if spec.OIDC != nil && spec.OIDC.CertificateAuthority != "" {
		if files[oidcCAFile], err = certificates(spec.OIDC.CertificateAuthority); err != nil {
			return nil, fmt.Errorf("spec.oidc.certificateAuthority: %w", err)
		}
	}
	return files, nil
}

// LiveSpecFiles returns the files that SpecFiles last gave a running API server.
func LiveSpecFiles(secret *corev1.Secret) pki.Files {
	files := pki.Files{}
	for _, name := range []string{auditPolicyFile, oidcCAFile} {
		if content, exists := secret.Data[name]; exists {
			files[name] = content
		}
	}
	return files
}

func auditPolicy(text string) ([]byte, error) {
	var versioned auditv1.Policy
	if err := yaml.UnmarshalStrict([]byte(text), &versioned); err != nil {
		return nil, err
	}
	if versioned.GroupVersionKind() != auditv1.SchemeGroupVersion.WithKind("Policy") || len(versioned.Rules) == 0 {
		return nil, errors.New("must be an audit.k8s.io/v1 Policy with at least one rule")
	}
	var policy audit.Policy
	if err := auditv1.Convert_v1_Policy_To_audit_Policy(&versioned, &policy, nil); err != nil {
		return nil, err
	}
	if problems := validation.ValidatePolicy(&policy); len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	return json.Marshal(versioned)
}

func certificates(text string) ([]byte, error) {
	// The PEM decoder would skip a first block that follows a byte order mark.
	parsed, err := cert.ParseCertsPEM([]byte(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, err
	}
	return cert.EncodeCertificates(parsed...)
}
