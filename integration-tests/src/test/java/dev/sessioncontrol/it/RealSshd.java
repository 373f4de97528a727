package dev.sessioncontrol.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.internal.ShellWords;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real sshd on loopback, with throw-away keys, that logs in to a lab's home. */
final class RealSshd implements AutoCloseable {
  private static final String BIN = "openssh-10.5p1/bin/";

  /**
   * sshd takes a user's home and shell from /etc/passwd, and as root wants a system account. In a
   * namespace of its own it sees one made-up user, and runs as that user.
   */
  private static final String AS_A_MADE_UP_USER =
      "mount --bind \"$1\" /etc/passwd && shift && exec unshare --map-user=4242 --map-group=4242"
          + " \"$@\"";

  private final Lab lab;
  private final Path folder;
  private final int port;
  private final Process process;

  RealSshd(Lab lab) throws Exception {
    this.lab = lab;
    folder = Files.createDirectories(lab.home.resolveSibling("sshd"));
    for (String key : List.of("host", "invited", "stranger")) {
      lab.run(Lab.installed(BIN + "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", file(key))
          .succeeded();
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(folder.resolve("passwd"), "lab:*:4242:4242::" + lab.home + ":/bin/sh\n");
    Files.writeString(
        folder.resolve("known"), "lab " + Files.readString(folder.resolve("host.pub")));
    Files.write(
        folder.resolve("config"),
        List.of(
            "ListenAddress 127.0.0.1:" + port,
            "HostKey " + file("host"),
            "AuthorizedKeysFile " + file("invited.pub"),
            "PidFile none",
            "StrictModes no",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "SetEnv "
                + lab.environment.entrySet().stream()
                    .map(each -> "\"" + each + "\"")
                    .collect(joining(" "))));
    Path log = folder.resolve("log");
    List<String> command =
        new ArrayList<>(List.of("unshare", "--map-root-user", "--mount", "sh", "-c"));
    command.addAll(List.of(AS_A_MADE_UP_USER, "sh", file("passwd")));
    command.addAll(
        List.of(Lab.installed(BIN + "sshd").toString(), "-D", "-e", "-f", file("config")));
    process = lab.process(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Lab.await("sshd", () -> !process.isAlive() || Files.readString(log).contains("listening"));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** Returns the ssh command that logs in with a key and runs the CLI's server. */
  List<String> serve(String key) {
    List<String> ssh =
        new ArrayList<>(List.of(Lab.installed(BIN + "ssh").toString(), "-F", "none"));
    Stream.of(
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "IdentityAgent=none",
            "IdentityFile=" + file(key),
            "HostKeyAlias=lab",
            "UserKnownHostsFile=" + file("known"),
            "GlobalKnownHostsFile=none",
            "Port=" + port)
        .forEach(option -> ssh.add("-o" + option));
    ssh.addAll(List.of("lab@127.0.0.1", ShellWords.join(ServeIT.serve(lab, "--stdio"))));
    return ssh;
  }

  /** Returns the processes of the logins under way. */
  List<ProcessHandle> logins() {
    return process.descendants().toList();
  }

  @Override
  public void close() {
    Lab.stop(process);
  }

  private String file(String name) {
    return folder.resolve(name).toString();
  }
}
