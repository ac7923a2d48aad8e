package etcd

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
)

const (
	prefixRoot = "/tenants/"
	// deleteBatch keeps one deletion from holding up the neighbours' writes.
	deleteBatch = 2000
)

var wellFormed = regexp.MustCompile(`^/tenants/[-a-z0-9]+/[0-9a-f]{16}$`)

// Prefix is a tenant's part of the key space: the keys that begin with it and a slash.
// All have the same depth, so none lies within another.
type Prefix string

// NewPrefix returns a prefix that no earlier tenant of this name had.
func NewPrefix(tenant string) Prefix {
	var id [8]byte
	_, _ = rand.Read(id[:])
	return Prefix(fmt.Sprintf("%s%s/%x", prefixRoot, tenant, id))
}

// User is the name of the tenant's etcd user and role, and the common name of its certificate.
func (p Prefix) User() string { return string(p[1:]) }

// keys returns the range [start, end). The CRD checks the form too; this check is
// for a CRD that was changed, since a short prefix would reach every tenant.
func (p Prefix) keys() (start, end string, err error) {
	if !wellFormed.MatchString(string(p)) {
		return "", "", fmt.Errorf("%q is not a tenant's prefix", p)
	}
	start = string(p) + "/"
	return start, clientv3.GetPrefixRangeEnd(start), nil
}

// HasKeys reports whether the tenant has stored anything.
func (c *Client) HasKeys(ctx context.Context, prefix Prefix) (bool, error) {
	start, end, err := prefix.keys()
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	response, err := c.etcd.Get(ctx, start, clientv3.WithRange(end), clientv3.WithCountOnly())
	if err != nil {
		return false, fmt.Errorf("counting keys in etcd: %w", err)
	}
	return response.Count > 0, nil
}

// HasUser reports whether the tenant's user exists.
func (c *Client) HasUser(ctx context.Context, prefix Prefix) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := c.etcd.UserGet(ctx, prefix.User())
	return err == nil, ignore(err, rpctypes.ErrUserNotFound)
}

// Grant gives the tenant's user its prefix and nothing else. It changes only what differs,
// because every change to users or roles makes all clients repeat the requests that are in flight.
func (c *Client) Grant(ctx context.Context, prefix Prefix) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := c.ensureRole(ctx, prefix); err != nil {
		return fmt.Errorf("setting up the etcd role: %w", err)
	}
	if err := c.ensureUser(ctx, prefix.User()); err != nil {
		return fmt.Errorf("setting up the etcd user: %w", err)
	}
	return nil
}

func (c *Client) ensureRole(ctx context.Context, prefix Prefix) error {
	start, end, err := prefix.keys()
	if err != nil {
		return err
	}
	name := prefix.User()
	role, err := c.etcd.RoleGet(ctx, name)
	if errors.Is(err, rpctypes.ErrRoleNotFound) {
		role = &clientv3.AuthRoleGetResponse{}
		_, err = c.etcd.RoleAdd(ctx, name)
	}
	if err != nil {
		return err
	}
	granted := false
	for _, permission := range role.Perm {
		if string(permission.Key) == start && string(permission.RangeEnd) == end {
			granted = permission.PermType == clientv3.PermReadWrite
		} else if _, err := c.etcd.RoleRevokePermission(ctx, name, string(permission.Key), string(permission.RangeEnd)); err != nil {
			return err
		}
	}
	if !granted {
		_, err = c.etcd.RoleGrantPermission(ctx, name, start, end, clientv3.PermissionType(clientv3.PermReadWrite))
	}
	return err
}

// ensureUser makes a user without a password, whose only role is the one of the same name.
func (c *Client) ensureUser(ctx context.Context, name string) error {
	user, err := c.etcd.UserGet(ctx, name)
	if errors.Is(err, rpctypes.ErrUserNotFound) {
		user = &clientv3.AuthUserGetResponse{}
		_, err = c.etcd.UserAddWithOptions(ctx, name, "", &clientv3.UserAddOptions{NoPassword: true})
	}
	if err != nil {
		return err
	}
	for _, role := range user.Roles {
		if role != name {
			if _, err := c.etcd.UserRevokeRole(ctx, name, role); err != nil {
				return err
			}
		}
	}
	if !slices.Contains(user.Roles, name) {
		_, err = c.etcd.UserGrantRole(ctx, name, name)
	}
	return err
}

// Erase removes the tenant's user, role and keys. Nothing else in the operator deletes keys.
func (c *Client) Erase(ctx context.Context, prefix Prefix) error {
	start, end, err := prefix.keys()
	if err != nil {
		return err
	}
	// The user goes first, so that an API server that still runs cannot write behind the deletion.
	if err := c.removeUser(ctx, prefix.User()); err != nil {
		return fmt.Errorf("removing the etcd user: %w", err)
	}
	for more := true; more; {
		if more, err = c.deleteSome(ctx, start, end); err != nil {
			return fmt.Errorf("deleting keys in etcd: %w", err)
		}
	}
	return nil
}

func (c *Client) removeUser(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if _, err := c.etcd.UserDelete(ctx, name); ignore(err, rpctypes.ErrUserNotFound) != nil {
		return err
	}
	_, err := c.etcd.RoleDelete(ctx, name)
	return ignore(err, rpctypes.ErrRoleNotFound)
}

func (c *Client) deleteSome(ctx context.Context, start, end string) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	page, err := c.etcd.Get(ctx, start, clientv3.WithRange(end), clientv3.WithKeysOnly(), clientv3.WithLimit(deleteBatch))
	if err != nil || len(page.Kvs) == 0 {
		return false, err
	}
	if page.More {
		end = string(page.Kvs[len(page.Kvs)-1].Key) + "\x00"
	}
	_, err = c.etcd.Delete(ctx, start, clientv3.WithRange(end))
	return page.More, err
}
