package dev.sessioncontrol.support.internal.http;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A harness's HTTP server that we have started for ourselves, on loopback. */
public final class PrivateServer implements WarmPool.Helper {
  /** How one server is started, and how what it prints is read. */
  public interface Launch {
    /** Returns its name for a message, such as {@code `opencode serve`}. */
    String name();

    /**
     * Returns the command. A secret belongs in its environment, where other users cannot see it.
     */
    Command command();

    /** Returns the folder or database that it works on. */
    Path store();

    /** Returns what its standard output has once it is ready, with its URL as the first group. */
    Pattern announcement();

    /** Returns what it asks of a request, which some servers state in their announcement. */
    Credentials credentials(MatchResult announced);

    /** Says from its standard error why it has ended, with no secret. */
    String lastWords(String stderr);
  }

  public static final String HOST = "127.0.0.1";

  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LONGEST_LATE_ANSWER = Duration.ofMinutes(1);

  private final Launch launch;
  private final ChildProcess child;
  private final Capture stdout;
  private volatile Optional<Object> openedStore = Optional.empty();

  /** Starts the server, and does not wait for it. */
  public PrivateServer(ChildProcesses processes, Launch launch) {
    this.launch = launch;
    this.child = processes.startServer(launch.command());
    this.stdout = child.captureStdout();
  }

  /** Returns a request in words, for a server whose address is not known yet. */
  public static String narrate(HttpCall call) {
    return call.narrate("<private server>/" + String.join("/", call.path()));
  }

  /**
   * Quotes the standard error of a server that has ended, unless that is about its configuration:
   * such errors quote the file, secrets and all.
   *
   * @param check the command that shows a user what is wrong there
   */
  public static String lastWords(String stderr, String check) {
    return stderr.toLowerCase(Locale.ROOT).contains("config")
        ? "It could not load its configuration. Run `" + check + "` to see what is wrong there."
        : "It said: " + Text.excerpt(stderr);
  }

  /** Returns a password or token for one server. */
  public static String newSecret() {
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /**
   * Returns a port for a server that would take its usual one, which the user's own may want next.
   */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      return socket.getLocalPort();
    } catch (IOException e) {
      throw Checks.failure(Reason.DOOR_FAILED, "There is no free loopback port for a server.", e);
    }
  }

  /**
   * Waits for the server to announce itself. Its port may accept a moment before that, and never
   * answer.
   */
  public Endpoint awaitReady(Deadline deadline) {
    String starting = "waiting for " + launch.name() + " to start";
    while (true) {
      deadline.check(starting);
      Optional<Endpoint> endpoint =
          launch
              .announcement()
              .matcher(stdout.text())
              .results()
              .findFirst()
              .map(found -> new Endpoint(URI.create(found.group(1)), launch.credentials(found)));
      if (endpoint.isPresent()) {
        openedStore = openedStore.or(this::storeIdentity);
        return endpoint.get();
      }
      if (!child.isAlive()) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            launch.name()
                + " ended before it was ready. "
                + launch.lastWords(child.stderr().finalText()));
      }
      deadline.pause(POLL, starting);
    }
  }

  /**
   * Opens a door to the server, which must be ready. The request has a thread of its own, so that
   * giving up does not hang up on a server that is halfway.
   */
  public Receipt change(Door door, BooleanSupplier halfway, Deadline deadline) {
    Deadline late = Deadline.after(deadline.remaining().plus(LONGEST_LATE_ANSWER));
    CompletableFuture<Receipt> answer = new CompletableFuture<>();
    child.expectAnswer(answer::isDone, halfway);
    answer.completeAsync(
        () -> door.open(halfway, late), task -> DaemonThreads.start("private-server", task));
    try {
      return deadline.await(answer, "waiting for " + launch.name());
    } catch (ExecutionException e) {
      return Receipt.lost(Reason.DOOR_FAILED, Text.excerpt(String.valueOf(e.getCause())));
    } catch (SessionControlException e) {
      child.settle();
      Receipt lost = Receipt.lost(child.isLeftToFinish() ? ChildProcess.leftToFinish(e) : e);
      return child.isAlive() ? answer.exceptionally(failure -> lost).getNow(lost) : lost;
    } finally {
      child.settle();
    }
  }

  /** A server whose store has been moved away would go on changing the moved one. */
  @Override
  public boolean isUsable() {
    return child.isAlive() && (openedStore.isEmpty() || openedStore.equals(storeIdentity()));
  }

  @Override
  public void close() {
    child.stop();
  }

  private Optional<Object> storeIdentity() {
    return StoreFiles.stat(launch.store()).map(BasicFileAttributes::fileKey);
  }
}
