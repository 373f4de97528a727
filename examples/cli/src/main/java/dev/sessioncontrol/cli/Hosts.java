package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.remote.Catalog;
import dev.sessioncontrol.remote.HostsFile;
import dev.sessioncontrol.remote.RemoteSessionControl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that point a command at another host. */
final class Hosts {
  private final Map<String, String> environment;

  @Option(
      names = "--host",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      description = "Act on this host of the hosts file.")
  private @Nullable String host;

  @Option(
      names = "--hosts-file",
      scope = ScopeType.INHERIT,
      paramLabel = "FILE",
      description = "Default: ~/.config/session-control/hosts.json.")
  private @Nullable Path file;

  Hosts(Map<String, String> environment) {
    this.environment = environment;
  }

  boolean isGiven() {
    return host != null;
  }

  /** Returns the host that was named, unless it is this one. */
  Optional<String> other() {
    return Optional.ofNullable(host).filter(name -> !name.equals(Catalog.LOCAL));
  }

  HostsFile file() {
    return HostsFile.read(
        file != null ? file : configFolder().resolve("session-control/hosts.json"), environment);
  }

  SessionControl open(String name, Optional<Duration> timeout) {
    RemoteSessionControl.Builder builder = file().host(name);
    timeout.ifPresent(builder::timeout);
    return builder.build();
  }

  /** A relative HOME does not count: the hosts' commands would come from the working folder. */
  private Path configFolder() {
    return new UserFolders(environment)
        .absoluteConfig()
        .orElseThrow(() -> Cli.invalid("HOME is not set. Name the hosts file with --hosts-file."));
  }
}
