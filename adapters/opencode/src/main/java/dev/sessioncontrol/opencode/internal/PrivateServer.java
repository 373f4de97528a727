package dev.sessioncontrol.opencode.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.ServerLogin;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An {@code opencode serve} of our own: on loopback, with a random password and no plugins. */
final class PrivateServer implements WarmPool.Helper {
  /** A server that was started before an upgrade goes on changing its own version's tables. */
  record Key(Path database, Generation generation) {}

  private static final String HOST = "127.0.0.1";
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("listening on (http://127\\.0\\.0\\.1:\\d+)\\s");
  private static final String STARTING = "waiting for `opencode serve` to start";
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LONGEST_LATE_ANSWER = Duration.ofMinutes(1);

  private final Http http;
  private final Credentials credentials;
  private final ChildProcess child;
  private final Capture stdout;
  private final Path database;
  private volatile @Nullable AdapterClient ready;
  private volatile Optional<Object> openedFile = Optional.empty();

  PrivateServer(
      ChildProcesses processes, Http http, HarnessContext context, Program program, Key key) {
    this.http = http;
    this.database = key.database();
    byte[] random = new byte[24];
    new SecureRandom().nextBytes(random);
    this.credentials = Credentials.basic(ServerLogin.USUAL_USER, HexFormat.of().formatHex(random));

    Map<String, String> environment = OpenCodeProgram.environmentOn(database, context);
    environment.put(ServerLogin.USER_VARIABLE, ServerLogin.USUAL_USER);
    environment.put(ServerLogin.PASSWORD_VARIABLE, credentials.secret());
    environment.put(ServerLogin.PASSWORD_VARIABLE_OF_VERSION_2, credentials.secret());
    // With this set, a request for a route that the server lacks is forwarded to the vendor.
    environment.remove("OPENCODE_DISABLE_EMBEDDED_WEB_UI");
    List<String> arguments = new ArrayList<>(key.generation().launch().serve());
    arguments.addAll(List.of("--hostname", HOST, "--port", Integer.toString(freePort())));

    this.child =
        processes.startServer(
            new Command(program, arguments, environment, existingFolderAbove(database)));
    this.stdout = child.captureStdout();
  }

  /**
   * Waits for the server to announce itself. The port accepts a moment before that, and a request
   * sent then is never answered.
   */
  AdapterClient awaitReady(Deadline deadline) {
    while (true) {
      deadline.check(STARTING);
      Matcher announcement = ANNOUNCEMENT.matcher(stdout.text());
      if (announcement.find()) {
        AdapterClient server =
            new AdapterClient(http, new Endpoint(URI.create(announcement.group(1)), credentials));
        ready = server;
        openedFile = openedFile.or(this::fileIdentity);
        return server;
      }
      if (!child.isAlive()) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED, "`opencode serve` ended before it was ready. " + lastWords());
      }
      deadline.pause(POLL, STARTING);
    }
  }

  /**
   * Sends a change to the server once it is ready. The request has a thread of its own, so that
   * giving up does not hang up on a server that is halfway: a delete takes one session at a time.
   */
  Receipt change(HttpCall call, BooleanSupplier halfway, Deadline deadline) {
    Door door = requireNonNull(ready).door(call);
    Deadline late = Deadline.after(deadline.remaining().plus(LONGEST_LATE_ANSWER));
    CompletableFuture<Receipt> answer = new CompletableFuture<>();
    child.expectAnswer(answer::isDone, halfway);
    answer.completeAsync(
        () -> door.open(halfway, late), task -> DaemonThreads.start("opencode", task));
    try {
      return deadline.await(answer, "waiting for `opencode serve`");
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

  /** A server whose database has been moved away would go on changing the moved file. */
  @Override
  public boolean isUsable() {
    return child.isAlive() && (openedFile.isEmpty() || openedFile.equals(fileIdentity()));
  }

  @Override
  public void close() {
    child.stop();
  }

  private Optional<Object> fileIdentity() {
    return StoreFiles.stat(database).map(BasicFileAttributes::fileKey);
  }

  /** The errors of a configuration quote its text, so they are not repeated. */
  private String lastWords() {
    String words = child.stderr().finalText().replace(credentials.secret(), "***");
    return words.toLowerCase(Locale.ROOT).contains("config")
        ? "It could not load its configuration. Run `opencode` to see what is wrong there."
        : "It said: " + Text.excerpt(words);
  }

  /** Port 0 would make OpenCode take 4096, which the user's own server may want next. */
  private static int freePort() {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      return socket.getLocalPort();
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "There is no free loopback port for `opencode serve`.", e);
    }
  }

  /** Never a project's folder, whose own settings would apply. */
  private static Path existingFolderAbove(Path file) {
    Path parent = requireNonNullElse(file.getParent(), file);
    return Files.isDirectory(parent) || parent.equals(file) ? parent : existingFolderAbove(parent);
  }
}
