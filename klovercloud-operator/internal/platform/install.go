package platform

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

// MongoDB allows 63 bytes for a database's name, and "-integration-manager" takes 20.
const maxDatabasePrefix = 43

// Install is the layout of a KlovercloudCD.
type Install struct {
	Layout

	spec *v1alpha1.KlovercloudCDSpec
}

// NewInstall lays out cd.
func NewInstall(cd *v1alpha1.KlovercloudCD) *Install {
	spec := &cd.Spec
	i := &Install{Layout: newLayout(NewOwner(v1alpha1.KlovercloudCDKind, cd), spec.Settings), spec: spec}
	for index := range installComponents {
		component := &installComponents[index]
		settings, enabled := component.settings(spec)
		if !enabled {
			continue
		}
		i.add(component, spec.Settings, settings)
		if endpoint := i.endpoint(component.Name); endpoint != nil {
			i.Routes = append(i.Routes, route(i.Owner, component.Name, spec.Expose.Route, *endpoint))
		}
	}
	if !spec.NetworkPolicy.Disabled {
		i.shield(spec.NetworkPolicy.Clients, func(component string) bool { return i.endpoint(component) != nil })
	}
	for _, agent := range spec.RemoteAgents {
		i.secrets = append(i.secrets, i.Owner.ChildName(remotePrefix+agent.Name))
	}

	i.rights = append(i.rights, right{
		component: CoreEngine, role: builderRole, namespace: i.BuildNamespace(),
		field: "spec.core_engine.build_namespace", create: spec.CoreEngine.BuildNamespace == "",
	})
	for _, namespace := range spec.CoreEngine.InputNamespaces {
		i.rights = append(i.rights, right{component: CoreEngine, role: buildInputsRole, namespace: string(namespace), field: "spec.core_engine.input_namespaces"})
	}
	i.askForAgent(Agent, &spec.Agent)
	return i
}

// SecretNames returns the Secrets that the install refers to.
func (i *Install) SecretNames() []string {
	db, security := i.spec.DB, i.spec.Security
	return i.secretNames(db.UserNameSecretRef, db.PasswordSecretRef, security.User.PasswordSecretRef,
		security.MailServerHostEmailSecretRef, i.spec.Agent.TokenSecretRef)
}

// Workloads renders the members. Unless the database is seeded, security makes its first start.
func (i *Install) Workloads(credentials *Credentials, secrets Secrets, seeded bool) ([]Workload, error) {
	workloads, database := make([]Workload, len(i.Members)), i.databaseIdentity()
	for index, member := range i.Members {
		salt := credentials.Keys.Salt
		if member.Name == Agent {
			// It registers only when it starts, and a new database has not heard of it.
			salt += database
		}
		workload, err := render(i.Owner, member, i.env(member, credentials), secrets, salt)
		if err != nil {
			return nil, err
		}
		if member.Name == Security {
			if credentials.seeded {
				workload.Secret.Annotations = map[string]string{seededAnnotation: database}
			}
			if seeded {
				workload.Deployment.Annotations[seededAnnotation] = database
			} else {
				seed(&workload, i.spec.Security.User.Email, database)
			}
		}
		workloads[index] = workload
	}
	return workloads, nil
}

func (i *Install) env(member Member, credentials *Credentials) vars {
	env := vars{}
	if member.env != nil {
		env = member.env(i, credentials)
	}
	// Also for callees that are disabled, so that enabling one does not restart its callers.
	for name, callee := range member.calls {
		env[name] = cmp.Or(env[name], i.Owner.serviceURL("http", callee)+apiPath)
	}
	if member.database == "" {
		return env
	}
	db := i.spec.DB
	port := cmp.Or(db.ServerPort, "27017")
	if db.Options != "" {
		port += "/?" + db.Options
	}
	// A component joins these into mongodb://USERNAME:PASSWORD@SERVER:PORT, and escapes nothing.
	maps.Copy(env, vars{
		"DATABASE":       "MONGO",
		"DATABASE_NAME":  i.databaseName(member),
		"MONGO_SERVER":   db.ServerURL,
		"MONGO_PORT":     port,
		"MONGO_USERNAME": escapeUserinfo(credentials.DatabaseUser),
		"MONGO_PASSWORD": escapeUserinfo(credentials.DatabasePassword),
	})
	return env
}

// escapeUserinfo suits old drivers, which read + as a space, and new ones, which do not.
func escapeUserinfo(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// Databases returns the names of the MongoDB databases in use.
func (i *Install) Databases() []string {
	var names []string
	for _, member := range i.Members {
		if member.database != "" {
			names = append(names, i.databaseName(member))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DatabaseAddress returns the server's host and port, without options.
func (i *Install) DatabaseAddress() string {
	port, _, _ := strings.Cut(cmp.Or(i.spec.DB.ServerPort, "27017"), "/")
	return i.spec.DB.ServerURL + ":" + port
}

func (i *Install) databaseName(member Member) string {
	return i.databasePrefix() + "-" + member.database
}

// databasePrefix decides where users' data is, so its default must never change.
func (i *Install) databasePrefix() string {
	prefix := cmp.Or(i.spec.DB.DatabasePrefix, i.Owner.Namespace+"_"+i.Owner.Name)
	if len(prefix) > maxDatabasePrefix {
		return prefix[:maxDatabasePrefix-11] + "_" + digest(prefix)[:10]
	}
	return prefix
}

func (i *Install) databaseIdentity() string { return i.DatabaseAddress() + "/" + i.databasePrefix() }

// BuildNamespace returns the namespace in which builds run.
func (i *Install) BuildNamespace() string {
	return cmp.Or(string(i.spec.CoreEngine.BuildNamespace), i.Owner.OwnBuildNamespace())
}

// MayBuild reports whether the policy lets core-engine use the build namespace.
func (i *Install) MayBuild(policy Policy) bool {
	return slices.ContainsFunc(i.rights, func(r right) bool { return r.role == builderRole && policy.check(i.Owner, r) == nil })
}

// URLs returns the published addresses, or else those inside the cluster.
// Webhooks come from outside, so theirs are empty without a published api-service.
func (i *Install) URLs() v1alpha1.URLs {
	address := func(component string) string {
		return cmp.Or(i.publicURL(component), i.Owner.serviceURL("http", component))
	}
	urls := v1alpha1.URLs{
		APIService:       address(APIService) + apiPath,
		Security:         address(Security) + apiPath,
		GitHubWebhook:    string(i.spec.IntegrationManager.GitHubWebhookURL),
		BitbucketWebhook: string(i.spec.IntegrationManager.BitbucketWebhookURL),
	}
	if i.endpoint(APIService) != nil {
		urls.GitHubWebhook = cmp.Or(urls.GitHubWebhook, urls.APIService+"/githubs")
		urls.BitbucketWebhook = cmp.Or(urls.BitbucketWebhook, urls.APIService+"/bitbuckets")
	}
	if i.has(Terminal) {
		urls.Terminal = address(Terminal)
	}
	return urls
}

// publicURL is empty unless the component is published.
func (i *Install) publicURL(component string) string {
	if endpoint := i.endpoint(component); endpoint != nil {
		return "https://" + endpoint.Host
	}
	return ""
}

func (i *Install) endpoint(component string) *v1alpha1.Endpoint {
	expose := cmp.Or(i.spec.Expose, &v1alpha1.Expose{})
	return map[string]*v1alpha1.Endpoint{APIService: expose.APIService, Security: expose.Security, Terminal: expose.Terminal}[component]
}
