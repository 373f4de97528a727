package dev.sessioncontrol.remote;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.remote.internal.Client;
import dev.sessioncontrol.remote.internal.CommandLink;
import dev.sessioncontrol.remote.internal.HttpLink;
import dev.sessioncontrol.remote.internal.Link;
import dev.sessioncontrol.remote.internal.RemoteControl;
import dev.sessioncontrol.remote.internal.SocketLink;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes a {@link SessionControl} whose work is done by a server on another host.
 *
 * <pre>{@code
 * List<String> ssh = List.of("ssh", "build", "session-control", "serve", "--stdio");
 * try (SessionControl control = RemoteSessionControl.overCommand(ssh, System.getenv()).build()) {
 *   control.archive(ref);
 * }
 * }</pre>
 *
 * <p>No request is ever repeated. If the link is lost once a mutation has been sent, the error has
 * {@link Effect#UNKNOWN}; the next call makes a new link. It differs from a local control in these
 * ways:
 *
 * <ul>
 *   <li>Paths are those of the server's host, and must be absolute.
 *   <li>{@code doors} and {@code controlledVerbs} ask the server, once for each harness, and {@code
 *       watch} asks it before it returns.
 *   <li>A mutation's {@code connection} must come from this control's {@code connect}.
 *   <li>Backups are kept on the server's host.
 *   <li>Over HTTP a mutation cannot have homes or a {@code baseUrl}.
 * </ul>
 */
public final class RemoteSessionControl {
  private RemoteSessionControl() {}

  /**
   * Reaches a server over HTTP, or over HTTPS through a proxy whose certificate the JVM trusts.
   *
   * @param token the bearer token that the server was given
   */
  public static Builder overHttp(URI url, String token) {
    Credentials credentials = Credentials.bearer(token);
    return overHttp(url, () -> credentials);
  }

  static Builder overHttp(URI url, Supplier<Credentials> token) {
    Link link = new HttpLink(url, token);
    return new Builder(url.toString(), threads -> link);
  }

  /** Reaches a server on a Unix socket. */
  public static Builder overSocket(Path socket) {
    return new Builder(socket.toString(), threads -> new SocketLink(socket));
  }

  /**
   * Speaks to the standard input and output of a command, which is started when first needed and
   * ended by {@code close}. No shell reads the words.
   *
   * @param environment all that the command gets; a bare program name is sought on its {@code PATH}
   */
  public static Builder overCommand(List<String> command, Map<String, String> environment) {
    if (command.isEmpty() || command.get(0).isBlank()) {
      throw Checks.badArgument("command must start with a program.");
    }
    List<String> words = List.copyOf(command);
    Map<String, String> variables = Map.copyOf(environment);
    return new Builder(words.get(0), threads -> new CommandLink(words, variables, threads));
  }

  /** Builds a control. Nothing is contacted until its first call. */
  public static final class Builder {
    private final Function<ExecutorService, Link> links;
    private String name;
    private Duration timeout = Duration.ofSeconds(65);

    private Builder(String name, Function<ExecutorService, Link> links) {
      this.name = name;
      this.links = links;
    }

    Builder copy() {
      return new Builder(name, links).timeout(timeout);
    }

    /** Sets what messages call the host, in place of its URL, socket or program. */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /**
     * Limits the wait for an answer. The default is 65 seconds. A mutation with its own timeout
     * waits 25 seconds more than that instead. The server's own timeout still holds for its work.
     *
     * <p>A search, a count of usage, a backup, a restore or a fork is waited for as long as the
     * host goes on answering other requests within this time.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Checks.timeout(timeout);
      return this;
    }

    /** Returns the control, which connects at its first call. Close it when you are done. */
    public SessionControl build() {
      return new RemoteControl(new Client(name, links, timeout));
    }
  }
}
