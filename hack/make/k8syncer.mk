demo-needs-k8syncer: bin/test/gitserver
e2e-needs-k8syncer: k8syncer-programs

.PHONY: k8syncer-programs
k8syncer-programs: bin/sandbox
	@bin/sandbox install sshd=openssh-server gpg=gpg
