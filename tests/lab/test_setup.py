"""Installing and confining the tests' servers, with stand-ins for the system's tools."""

import contextlib
import io
import os
import subprocess
import unittest
from unittest import mock

from servers import loopback_prefix
from support import ROOT, ProgramTest, environment


class Setup(ProgramTest):
    def tool(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def install(self, apt_get):
        """The status of .ci/packages, and what it disabled. A package is installed if a file bears its name."""
        policy, disabled = self.folder / "policy-rc.d", self.folder / "disabled"
        script = (ROOT / ".ci" / "packages").read_text()
        self.assertIn("=/usr/sbin/policy-rc.d\n", script)
        self.tool("apt-get", apt_get)
        self.tool("dpkg-query", 'test -e "$4" && printf installed')
        self.tool("update-rc.d", 'test "$2" = disable && echo "$1" >>disabled')
        disabled.touch()
        result = subprocess.run(["bash", "-c", script.replace("/usr/sbin/policy-rc.d", str(policy))], cwd=self.folder,
                                env=environment(PATH=f"{self.folder}:{os.environ['PATH']}"))
        self.assertFalse(policy.exists())
        return result.returncode, sorted(disabled.read_text().split())

    def test_a_failed_installation_leaves_no_service_enabled(self):
        self.assertEqual(self.install('test "$1" = update || { touch openssh-server; exit 100; }'), (100, ["ssh"]))

    def test_a_failed_update_is_passed_over_and_older_services_are_left_alone(self):
        (self.folder / "openssh-server").touch()
        self.assertEqual(self.install('test "$1" = install && touch -- "$@"'), (0, ["munge", "slurmctld", "slurmd"]))

    def test_slurm_is_confined_by_a_user_namespace_or_not_started(self):
        with mock.patch.dict(os.environ, PATH=str(self.folder)), mock.patch("os.getuid", return_value=1000):
            self.tool("unshare", 'test "$1" = --user')
            self.assertEqual(loopback_prefix()[:4], ["unshare", "--user", "--map-root-user", "--uts"])
            self.tool("unshare", "exit 1")
            with mock.patch("socket.gethostname", return_value="not in hosts"), self.assertRaises(SystemExit):
                with contextlib.redirect_stdout(io.StringIO()) as said:
                    loopback_prefix()
        self.assertRegex(said.getvalue(), "/etc/hosts.*CAP_SYS_ADMIN")


if __name__ == "__main__":
    unittest.main()
