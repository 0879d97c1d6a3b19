"""Real servers for the tests: private ones, on 127.0.0.1, that end with the test."""

import ctypes
import getpass
import ipaddress
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import unittest

SEARCHED = os.environ["PATH"] + ":/usr/sbin:/sbin"
PR_SET_PDEATHSIG = 1


def skip(reason):
    """Meson takes status 77 for a skipped test. CI, which installs the servers, allows none."""
    print(f"Skipped: {reason}")
    sys.exit(1 if os.environ.get("GEMMLAB_REQUIRE_SERVERS") else 77)


def refusal(reason):
    """The same, once the tests have begun."""
    return AssertionError(reason) if os.environ.get("GEMMLAB_REQUIRE_SERVERS") else unittest.SkipTest(reason)


def require(packages, *programs):
    missing = [program for program in (*programs, "ss") if not shutil.which(program, path=SEARCHED)]
    if missing:
        skip(f"there is no {', '.join(missing)}. Debian has them in: {packages} iproute2")


def until(condition, what):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, f"never came: {what}"
        time.sleep(0.05)
    return result


class Servers:
    def __init__(self, folder):
        self.folder, self.processes, self.sockets = folder, [], []

    def port(self, listening=False):
        """A port that stays ours. It refuses connections, or if `listening` ignores them, unless a server takes it."""
        held = socket.socket()
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        self.sockets.append(held)
        return held.getsockname()[1]

    def start(self, program, *arguments, ports=(), env=None, prefix=()):
        """Start a server, and wait until it listens on its ports, and on no address but the loopback."""
        log = self.folder / f"{program}-{len(self.processes)}.log"
        with open(log, "w") as file:
            process = subprocess.Popen([*prefix, shutil.which(program, path=SEARCHED), *map(str, arguments)], env=env,
                                       stdin=subprocess.DEVNULL, stdout=file, stderr=file, cwd=self.folder,
                                       preexec_fn=lambda: ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM))
        self.processes.append(process)

        def listens():
            assert process.poll() is None, log.read_text()
            table = subprocess.check_output([shutil.which("ss", path=SEARCHED), "-Hltnp"], text=True).splitlines()
            bound = [line.split()[3].rsplit(":", 1) for line in table if f"pid={process.pid}," in line]
            assert all(address.startswith("127.") for address, _ in bound), f"{program} listens on {bound}"
            return {int(port) for _, port in bound} >= set(ports)
        until(listens, f"{program}'s ports")

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        for held in self.sockets:
            held.close()


def start_room(servers, machines, variables):
    """sshd with a port for each machine. `dead` refuses connections, and `mute` never answers them.

    A machine's home is a folder named after it, with its own bin/ and tmp/. Returns the environment for clush.
    """
    folder = servers.folder
    for key in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    ports = {name: servers.port() for name in machines}
    server = [f"ListenAddress 127.0.0.1:{port}" for port in ports.values()]
    server += [f"HostKey {folder}/host_key", f"AuthorizedKeysFile {folder}/user_key.pub", "PidFile none", "UsePAM no",
               "StrictModes no", "PasswordAuthentication no", "KbdInteractiveAuthentication no", "PermitUserRC no"]
    for name, port in ports.items():
        home = folder / name
        for part in ("bin", "tmp"):
            (home / part).mkdir(parents=True)
        own = {**variables, "MACHINE": name, "HOME": home, "TMPDIR": home / "tmp", "PATH": f"{home}/bin:/usr/bin:/bin"}
        server += [f"Match LocalPort {port}", "SetEnv " + " ".join(f'"{key}={value}"' for key, value in own.items())]
    (folder / "sshd_config").write_text("\n".join(server) + "\n")
    if os.getuid() == 0:
        os.makedirs("/run/sshd", 0o755, exist_ok=True)  # root's sshd insists on it, and only its service makes it
    servers.start("sshd", "-D", "-e", "-f", folder / "sshd_config", ports=ports.values())

    ports.update(dead=servers.port(), mute=servers.port(listening=True))
    client = [f"Host {name}\nPort {port}" for name, port in ports.items()]
    client += ["Host *", "HostName 127.0.0.1", f"Port {ports['dead']}", f"IdentityFile {folder}/user_key",
               "IdentitiesOnly yes", "IdentityAgent none", "HostKeyAlias room", f"UserKnownHostsFile {folder}/known"]
    (folder / "ssh_config").write_text("\n".join(client) + "\n")
    (folder / "known").write_text("room " + (folder / "host_key.pub").read_text())
    if subprocess.run(["ssh", "-F", folder / "ssh_config", "-n", "-oBatchMode=yes", machines[0], "true"]).returncode:
        raise refusal("sshd does not let this user in: " + (folder / "sshd-0.log").read_text())
    (folder / "clustershell").mkdir()
    (folder / "clustershell" / "clush.conf").write_text(  # a lab must override the last two
        f"[Main]\nssh_options: -F {folder}/ssh_config\nconnect_timeout: 600\nfanout: 1\ncommand_timeout: 0.01\n")
    return {"XDG_CONFIG_HOME": str(folder), "CLUSTERSHELL_CFGDIR": str(folder / "clustershell")}


def loopback_prefix():
    """Slurm's servers listen on the address of the host's name, so that must be the loopback."""
    rename = ["--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"]
    prefixes = [["unshare", *rename]]
    if os.getuid():  # root's slurmctld calls setgroups, which a user namespace forbids
        own_id = ["unshare", f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]  # the one that munge sees
        prefixes.append(["unshare", "--user", "--map-root-user", *rename, *own_id])
    for prefix in prefixes:
        if subprocess.run([*prefix, "true"], stderr=subprocess.DEVNULL).returncode == 0:
            return prefix
    with open("/etc/hosts") as hosts:
        addresses = [line.split()[0] for line in hosts if socket.gethostname() in line.split("#")[0].split()[1:]]
    if not addresses or not all(ipaddress.ip_address(address).is_loopback for address in addresses):
        skip("Slurm would listen on the network. Give this host's name only a loopback address in /etc/hosts, or allow "
             "`unshare --uts`, which needs CAP_SYS_ADMIN, or user namespaces and a user other than root.")
    return []


def start_cluster(servers, machines, prefix):
    """Slurm, with a make-believe GPU on each machine. dead1 and dead2 have no slurmd. Returns its environment."""
    folder, user = servers.folder, getpass.getuser()
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    servers.start("munged", "--foreground", "--force", f"--socket={folder}/munge", f"--key-file={folder}/munge.key",
                  f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/seed", f"--log-file={folder}/munge.log")
    until((folder / "munge").exists, "munged's socket")

    controller, ports = servers.port(), {name: servers.port() for name in (*machines, "dead1", "dead2")}
    lines = f"""
        ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmctldPort={controller} SlurmUser={user}
        SlurmdUser={user} AuthType=auth/munge AuthInfo=socket={folder}/munge StateSaveLocation={folder}/state
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdSpoolDir={folder}/spool-%n SlurmdPidFile={folder}/slurmd-%n.pid ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none MpiDefault=none SelectType=select/cons_tres SelectTypeParameters=CR_CPU GresTypes=gpu
        SlurmdParameters=config_overrides SchedulerParameters=batch_sched_delay=0,sched_interval=1 ReturnToService=2
        MailProg=/bin/true MessageTimeout=30
    """.split()
    lines += [f"NodeName={name} NodeHostname={name} NodeAddr=127.0.0.1 Port={port} CPUs=2 RealMemory=500 Gres=gpu:1"
              for name, port in ports.items()]
    lines += ["PartitionName=main Nodes=ALL Default=YES", "PartitionName=other Nodes=ALL"]
    (folder / "slurm.conf").write_text("\n".join(lines) + "\n")
    (folder / "gres.conf").write_text("Name=gpu File=/dev/zero\n")
    (folder / "plugstack.conf").touch()

    variables = {"SLURM_CONF": str(folder / "slurm.conf")}
    env = {**os.environ, **variables}
    servers.start("slurmctld", "-D", ports=[controller], env=env, prefix=prefix)
    for name in machines:
        (folder / f"spool-{name}").mkdir()
        servers.start("slurmd", "-D", "-N", name, ports=[ports[name]], env=env, prefix=prefix)
    query = ["sinfo", "--noheader", "--Node", "--partition=main", "--format=%T", "--nodes=" + ",".join(machines)]
    until(lambda: subprocess.run(query, env=env, capture_output=True, text=True).stdout.split()
          == ["idle"] * len(machines), "idle nodes")
    return variables
