package dev.sessioncontrol.remote.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.ValueReader;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Waits for a link's answers, and says what a call that got none may have done. */
public final class Client {
  /** Room for any answer but a page, a transcript or a batch. A plan lists all that go along. */
  static final int USUAL_ANSWER = 16 * 1024 * 1024;

  static final long BYTES_A_ROW = 16 * 1024;

  /** Room for a transcript of the largest size, were every byte of it escaped. */
  static final int LARGEST_ANSWER = 6 * TranscriptPage.MAX_BYTES + 1024 * 1024;

  /**
   * The wait after a server's timeout or a cancellation: 15 seconds for a door to finish its write,
   * 5 for reading back, and 5 for the link.
   */
  static final Duration READING_BACK = Duration.ofSeconds(25);

  private static final long BYTES_BESIDE_ITEMS = 1024 * 1024;
  private static final int ENVELOPE = 128;
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  final ExecutorService threads = DaemonThreads.pool("remote");
  final Duration timeout;
  private final String host;
  private final Link link;
  private final Set<Exchange> waiting = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private volatile boolean hostCopies;

  public Client(String host, Function<ExecutorService, Link> links, Duration timeout) {
    this.host = host;
    this.link = links.apply(threads);
    this.timeout = timeout;
  }

  /** Bounds a page by what was asked for, since a catalog reads 99 of them at once. */
  static int roomFor(int items, long bytesOfEach) {
    return (int) Math.min(LARGEST_ANSWER, BYTES_BESIDE_ITEMS + items * bytesOfEach);
  }

  <T> T read(String method, JsonMap params, Function<JsonObject, T> reader) {
    return read(method, params, Patience.of(timeout), USUAL_ANSWER, reader);
  }

  <T> T read(
      String method,
      JsonMap params,
      Patience patience,
      int answerLimit,
      Function<JsonObject, T> reader) {
    Exchange exchange = start(method, params, answerLimit, false);
    if (!await(exchange, patience)) {
      exchange.fail(interrupted());
      Thread.currentThread().interrupt();
    }
    return result(exchange, reader);
  }

  /**
   * Makes a call that changes nothing and may take long. An interrupt is passed on to the server,
   * whose answer is not waited for.
   */
  <T> T readCancellably(
      String method,
      JsonMap params,
      Patience patience,
      int answerLimit,
      Function<JsonObject, T> reader) {
    JsonMap call = JsonMap.of("call", UUID.randomUUID());
    Exchange exchange =
        start(method, new JsonMap().withAll(params).withAll(call), answerLimit, false);
    if (!await(exchange, patience)) {
      exchange.fail(interrupted());
      if (exchange.wasSent()) {
        mention("cancel", call);
      }
      Thread.currentThread().interrupt();
    }
    return result(exchange, reader);
  }

  /**
   * Makes a call that changes something. An interrupt is passed on to the server, whose answer then
   * tells what state things are in.
   */
  <T> T change(
      String method,
      JsonMap params,
      String call,
      Patience patience,
      Function<JsonObject, T> reader) {
    JsonMap named = new JsonMap().withAll(params).with("call", call);
    Exchange exchange = start(method, named, USUAL_ANSWER, true);
    if (!await(exchange, patience)) {
      exchange.failUnlessSent(interrupted());
      if (!exchange.answer.isDone()) {
        Exchange cancel = start("cancel", JsonMap.of("call", call), USUAL_ANSWER, false);
        waitFor(exchange, READING_BACK);
        exchange.fail(interrupted());
        cancel.fail(interrupted());
      }
      Thread.currentThread().interrupt();
    }
    return result(exchange, reader);
  }

  /**
   * Refuses what a 0.1.0 server does not have, whose own refusal would name only a key or a method.
   * A no is not remembered, since the host may be updated.
   */
  void requireCopies(String feature) {
    if (!hostCopies
        && !read("capabilities", new JsonMap(), answer -> answer.texts("methods"))
            .contains(SessionVerb.RESTORE.method())) {
      throw SessionControlException.of(Reason.NO_DOOR, ValueReader.hostLacks(feature));
    }
    hostCopies = true;
  }

  /** Tells the server something that it would in time find out, so a failure does not matter. */
  void mention(String method, JsonMap params) {
    boolean interrupted = Thread.interrupted();
    Exchange exchange = start(method, params, USUAL_ANSWER, false);
    interrupted |= !waitFor(exchange, FAREWELL);
    exchange.fail(interrupted());
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void close() {
    closed = true;
    waiting.forEach(exchange -> exchange.fail(LinkFailure.closed()));
    link.close();
    DaemonThreads.stop(threads);
  }

  private Exchange start(String method, JsonMap params, int answerLimit, boolean isChange) {
    if (JsonValues.frame(params).length > RequestJson.MAX_BYTES - ENVELOPE) {
      throw Checks.badArgument("The request is larger than 8 MiB. Split a batch of this size.");
    }
    Exchange exchange = new Exchange("harness.v1." + method, params, answerLimit, isChange);
    waiting.add(exchange);
    exchange.whenEnded(() -> waiting.remove(exchange));
    try {
      if (closed) {
        exchange.fail(LinkFailure.closed());
      } else if (Thread.currentThread().isInterrupted()) {
        exchange.fail(interrupted());
      } else {
        threads.execute(() -> carry(exchange));
      }
    } catch (RejectedExecutionException e) {
      exchange.fail(LinkFailure.closed());
    }
    return exchange;
  }

  private void carry(Exchange exchange) {
    try {
      link.carry(exchange);
    } catch (LinkFailure e) {
      exchange.fail(e);
    } catch (Frames.TooLarge e) {
      exchange.fail(LinkFailure.tooLarge());
    } catch (IOException e) {
      String cause =
          e instanceof UnknownHostException
              ? "its name is not known"
              : requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
      exchange.fail(exchange.wasSent() ? LinkFailure.lost(cause) : LinkFailure.unreachable(cause));
    } catch (RuntimeException e) {
      exchange.fail(LinkFailure.rubbish(String.valueOf(e.getMessage())));
    }
  }

  /** Ends the exchange if it takes too long. Returns false if the thread was interrupted first. */
  private boolean await(Exchange exchange, Patience patience) {
    Duration time = patience.time();
    boolean undisturbed = waitFor(exchange, time);
    boolean goesOn = patience.isRenewed() && exchange.wasSent();
    while (undisturbed && goesOn && !exchange.answer.isDone()) {
      Exchange signOfLife = start("capabilities", new JsonMap(), USUAL_ANSWER, false);
      undisturbed = waitFor(exchange, time);
      goesOn = signOfLife.wasAnswered();
      signOfLife.fail(interrupted());
    }
    if (undisturbed) {
      exchange.fail(
          new LinkFailure(Reason.TIMED_OUT, "did not answer in " + time.toMillis() + " ms"));
    }
    return undisturbed;
  }

  private static boolean waitFor(Exchange exchange, Duration time) {
    try {
      exchange.answer.get(time.toNanos(), NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      // The caller finds out which from the exchange.
    } catch (InterruptedException e) {
      return false;
    }
    return true;
  }

  private <T> T result(Exchange exchange, Function<JsonObject, T> reader) {
    JsonObject answer;
    try {
      answer = exchange.answer.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof LinkFailure failure) {
        throw error(failure, exchange.isChange && exchange.wasSent());
      }
      // It was made on the link's thread; the caller's own stack is of more use.
      throw (SessionControlException) requireNonNull(e.getCause()).fillInStackTrace();
    }
    try {
      return reader.apply(answer);
    } catch (MalformedJson | SessionControlException e) {
      throw error(LinkFailure.rubbish(String.valueOf(e.getMessage())), exchange.isChange);
    }
  }

  private SessionControlException error(LinkFailure failure, boolean mayHaveChanged) {
    String sentence = Text.sentence("The host " + host + " " + failure.getMessage());
    if (!mayHaveChanged) {
      return SessionControlException.of(failure.reason, sentence);
    }
    String advice = " The change may have been made: look before you repeat it.";
    return Checks.failure(failure.reason, Effect.UNKNOWN, sentence + advice, null);
  }

  private static LinkFailure interrupted() {
    return new LinkFailure(Reason.CANCELLED, "was not waited for, since the call was interrupted");
  }
}
