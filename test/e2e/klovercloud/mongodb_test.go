//go:build e2e

package klovercloud_test

import (
	"context"
	"crypto/rand"
	"testing"

	. "github.com/onsi/gomega"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/quintet-operators/quintet/test/sandbox"
)

const mongoPort = "27117"

// startMongoDB runs an empty server that demands a login, with a user who may use only these databases.
func startMongoDB(t *testing.T, program, user, password string, databases []string) {
	t.Helper()
	g, ctx := NewWithT(t), t.Context()
	connect := func(settings *options.ClientOptions) *mongo.Database {
		connection, err := mongo.Connect(settings.SetHosts([]string{"127.0.0.1:" + mongoPort}).SetDirect(true))
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = connection.Disconnect(context.WithoutCancel(ctx)) })
		return connection.Database("admin")
	}
	createUser := func(admin *mongo.Database, name, password string, roles ...any) {
		command := bson.D{{Key: "createUser", Value: name}, {Key: "pwd", Value: password}, {Key: "roles", Value: roles}}
		g.Expect(admin.RunCommand(ctx, command).Err()).To(Succeed())
	}

	dir := t.TempDir()
	t.Cleanup(func() { g.Expect(s.StopServer(context.WithoutCancel(ctx), "mongodb")).To(Succeed()) })
	// Until there is a user, a connection over loopback may create one.
	anonymous := connect(options.Client())
	g.Expect(s.StartServer(ctx, sandbox.Server{
		Name: "mongodb", Program: program,
		Args:  []string{"--auth", "--dbpath", dir, "--bind_ip", "127.0.0.1," + sandbox.NodeIP, "--port", mongoPort, "--nounixsocket", "--wiredTigerCacheSizeGB", "0.25"},
		Ready: func(ctx context.Context) error { return anonymous.Client().Ping(ctx, nil) },
	})).To(Succeed())
	root := options.Credential{Username: "root", Password: rand.Text()}
	createUser(anonymous, root.Username, root.Password, "root")

	var roles []any
	for _, database := range databases {
		roles = append(roles, bson.M{"role": "readWrite", "db": database})
	}
	createUser(connect(options.Client().SetAuth(root)), user, password, roles...)
}
