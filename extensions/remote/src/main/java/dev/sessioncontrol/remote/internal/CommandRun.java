package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command, and the requests that await its answers. Nothing is sent until it has
 * answered a greeting, so a failed login is known to have changed nothing.
 */
final class CommandRun {
  private static final long GREETING = 0;
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** How many characters from the end of its standard error go into a message. */
  private static final int LAST_WORDS = 250;

  /** How much a login script may print before the server starts. */
  private static final int MOST_NOISE = 64 * 1024;

  private final ChildProcess child;
  private final ExecutorService threads;
  private final AtomicLong ids = new AtomicLong(GREETING);

  /** An abandoned exchange stays until its answer comes, which must still be let through. */
  private final Map<Long, Exchange> unanswered = new ConcurrentHashMap<>();

  private final CountDownLatch greetedOrEnded = new CountDownLatch(1);
  private final CountDownLatch gone = new CountDownLatch(1);
  private final AtomicReference<@Nullable LinkFailure> ending = new AtomicReference<>();
  private volatile boolean greeted;

  /**
   * Set if the run ends with a change unanswered. A descendant may then be a harness in the middle
   * of a write, which only the server can tell, so the server gets time to wait for it.
   */
  private volatile boolean sparesDescendants;

  CommandRun(ChildProcess child, ExecutorService threads) {
    this.child = child;
    this.threads = threads;
    threads.execute(this::listen);
  }

  boolean isUsable() {
    return ending.get() == null && child.isAlive();
  }

  boolean isGone() {
    return gone.getCount() == 0;
  }

  void carry(Exchange exchange) throws LinkFailure {
    long id = ids.incrementAndGet();
    unanswered.put(id, exchange);
    exchange.whenEnded(() -> endIfStuck(exchange));
    try {
      greetedOrEnded.await();
    } catch (InterruptedException e) {
      throw LinkFailure.closed();
    }
    LinkFailure ended = ending.get();
    if (ended != null) {
      throw ended;
    }
    if (exchange.maySend()) {
      write(exchange.rpcFrame(id));
    } else {
      unanswered.remove(id);
    }
  }

  /** Fails what is unanswered, and has the process ended. */
  void end(LinkFailure why) {
    if (ending.compareAndSet(null, why)) {
      greetedOrEnded.countDown();
      unanswered.values().forEach(exchange -> exchange.fail(why));
      sparesDescendants =
          unanswered.values().stream()
              .anyMatch(exchange -> exchange.isChange && exchange.wasSent());
      threads.execute(
          () -> {
            // A server that has greeted ends by itself at the end of its input.
            child.end(
                greeted ? GRACE : Duration.ZERO,
                sparesDescendants ? Client.READING_BACK : GRACE,
                !sparesDescendants);
            gone.countDown();
          });
    }
  }

  void awaitEnd() {
    if (!Interrupts.waitOut(gone::await)) {
      child.end(Duration.ZERO, Duration.ZERO, !sparesDescendants);
    }
  }

  /** A failure is not reported here: the reader finds the output ended, and can say why. */
  private synchronized void write(byte[] frame) {
    if (!child.write(frame)) {
      child.closeStdin();
    }
  }

  /** A dead network leaves ssh running and silent. Only a new run can tell that from slowness. */
  private void endIfStuck(Exchange exchange) {
    boolean timedOut =
        exchange
            .answer
            .handle((result, e) -> e instanceof LinkFailure why && why.reason == Reason.TIMED_OUT)
            .join();
    if (timedOut && unanswered.values().stream().allMatch(other -> other.answer.isDone())) {
      end(LinkFailure.lost("it stopped answering"));
    }
  }

  private void listen() {
    Frames frames = new Frames(child.stdout());
    try {
      greet(frames);
      while (true) {
        JsonObject reply = Exchange.reply(next(frames, this::answerLimit));
        Optional<Long> id = reply.optionalLong("id");
        Exchange exchange = id.map(unanswered::get).filter(Exchange::wasSent).orElse(null);
        if (exchange != null) {
          exchange.settle(reply);
          unanswered.remove(id.get());
        } else if (reply.value("method").isEmpty()) {
          throw LinkFailure.rubbish("it answers no request of ours");
        }
      }
    } catch (LinkFailure e) {
      end(e);
    } catch (RuntimeException e) {
      end(LinkFailure.rubbish(String.valueOf(e.getMessage())));
    }
  }

  private void greet(Frames frames) throws LinkFailure {
    write(
        new Exchange("harness.v1.capabilities", new JsonMap(), MOST_NOISE, false)
            .rpcFrame(GREETING));
    int noise = 0;
    while (!greeted) {
      byte[] line = next(frames, () -> MOST_NOISE);
      greeted = isGreeting(line);
      noise += greeted ? 0 : line.length;
      if (noise > MOST_NOISE) {
        throw LinkFailure.rubbish("its output is not JSON-RPC");
      }
    }
    greetedOrEnded.countDown();
  }

  private static boolean isGreeting(byte[] line) throws LinkFailure {
    JsonObject reply;
    try {
      reply = Exchange.reply(line);
    } catch (MalformedJson noise) {
      return false;
    }
    if (reply.value("jsonrpc").isEmpty()) {
      return false;
    }
    if (!reply
        .optionalObject("result")
        .flatMap(it -> it.value("version"))
        .equals(Optional.of(1L))) {
      throw LinkFailure.rubbish("it is not a session-control server of version 1");
    }
    return true;
  }

  private byte[] next(Frames frames, IntSupplier limit) throws LinkFailure {
    try {
      Optional<byte[]> line = frames.next(limit).filter(whole -> whole[whole.length - 1] == '\n');
      if (line.isPresent()) {
        return line.get();
      }
    } catch (Frames.TooLarge e) {
      throw LinkFailure.tooLarge();
    } catch (IOException e) {
      // As good as the end of its output.
    }
    throw greeted ? LinkFailure.lost(lastWords()) : LinkFailure.unreachable(lastWords());
  }

  /** Says how the process ended, once its output has. */
  private String lastWords() {
    String how =
        child.awaitExit(GRACE) ? "its command exited with " + child.exitCode() : "its output ended";
    String errors = child.stderr().finalText();
    String last = errors.substring(Math.max(0, errors.length() - LAST_WORDS));
    return last.isBlank() ? how : how + ": " + last;
  }

  private int answerLimit() {
    return unanswered.values().stream().mapToInt(each -> each.answerLimit).max().orElse(MOST_NOISE);
  }
}
