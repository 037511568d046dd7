//go:build unix

package faketracker

import (
	"errors"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// unprivileged says how to run a program that refuses to run as root, and as whom.
func unprivileged() (name string, attributes *syscall.SysProcAttr, err error) {
	found, err := user.Current()
	if os.Getuid() == 0 {
		found, err = user.Lookup("nobody")
	}
	if err != nil {
		return "", nil, err
	}
	uid, _ := strconv.Atoi(found.Uid)
	gid, _ := strconv.Atoi(found.Gid)
	return found.Username, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid), NoSetGroups: os.Getuid() != 0}}, nil
}

// handOver gives files to the user that a program is run as.
func handOver(attributes *syscall.SysProcAttr, paths ...string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, os.Chown(path, int(attributes.Credential.Uid), -1))
	}
	return err
}
