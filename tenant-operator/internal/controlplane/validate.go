package controlplane

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apiserver/pkg/apis/audit"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/apiserver/pkg/apis/audit/validation"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// Validate checks the files in a spec, which its schema cannot. An API server would crash on them.
func Validate(spec *v1alpha1.TenantSpec) error {
	if spec.AuditPolicy != "" {
		if err := validateAuditPolicy(spec.AuditPolicy); err != nil {
			return fmt.Errorf("spec.auditPolicy: %w", err)
		}
	}
	if spec.OIDC != nil && spec.OIDC.CertificateAuthority != "" {
		if _, err := cert.ParseCertsPEM([]byte(trimBOM(spec.OIDC.CertificateAuthority))); err != nil {
			return fmt.Errorf("spec.oidc.certificateAuthority: %w", err)
		}
	}
	return nil
}

func validateAuditPolicy(text string) error {
	var versioned auditv1.Policy
	if err := yaml.UnmarshalStrict([]byte(text), &versioned); err != nil {
		return err
	}
	if versioned.GroupVersionKind() != auditv1.SchemeGroupVersion.WithKind("Policy") || len(versioned.Rules) == 0 {
		return errors.New("must be an audit.k8s.io/v1 Policy with at least one rule")
	}
	var policy audit.Policy
	if err := auditv1.Convert_v1_Policy_To_audit_Policy(&versioned, &policy, nil); err != nil {
		return err
	}
	return validation.ValidatePolicy(&policy).ToAggregate()
}

// trimBOM is for PEM, whose decoder skips a first block that follows a byte order mark.
func trimBOM(text string) string { return strings.TrimPrefix(text, "\ufeff") }
