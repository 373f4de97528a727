package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls to one gateway, each at most once and under a deadline.
 *
 * @param stateFolder the folder that the gateway must serve, where that is read in its place
 */
record Gateway(GatewaySockets sockets, GatewayAddress address, @Nullable Path stateFolder) {
  /** A door that needs no socket of ours must not lose its time to a gateway that hangs. */
  private static final Duration TO_TELL_VERSION = Duration.ofSeconds(5);

  Hello hello(Deadline deadline) {
    return withSocket(deadline, (socket, hello) -> hello);
  }

  String version(Deadline deadline) {
    boolean hasTime = deadline.remaining().compareTo(TO_TELL_VERSION) > 0;
    return hello(hasTime ? Deadline.after(TO_TELL_VERSION) : deadline).version();
  }

  /** Returns whether a gateway lets us in at this address, whichever folder it serves. */
  boolean letsUsIn(Deadline deadline) {
    try {
      new Gateway(sockets, address, null).hello(deadline);
      return true;
    } catch (SessionControlException e) {
      if (e.reason() == Reason.UNREACHABLE || e.reason() == Reason.UNAUTHORIZED) {
        return false;
      }
      throw e;
    }
  }

  /** Returns the payload of a request that changes nothing. */
  JsonNode read(GatewayCall call, Deadline deadline) {
    return withSocket(
        deadline,
        (socket, hello) -> {
          JsonNode answer =
              socket.await(send(socket, hello, call, deadline), call.method(), deadline);
          if (!answer.path("ok").asBoolean()) {
            throw refusal(call, hello, answer, Reason.STORE_UNREADABLE);
          }
          return answer.path("payload");
        });
  }

  /** Returns the door that does as {@link #change}. */
  Door door(GatewayCall call, Function<JsonNode, Receipt> accepted) {
    return Door.of(
        call.method() + " " + address + " " + Json.write(call.params()),
        (halfway, deadline) -> change(call, accepted, deadline));
  }

  /**
   * Sends a request that changes something, and says how far it got.
   *
   * @param accepted reads the payload of an answer that says ok
   */
  Receipt change(GatewayCall call, Function<JsonNode, Receipt> accepted, Deadline deadline) {
    AtomicBoolean sent = new AtomicBoolean();
    try {
      return withSocket(
          deadline,
          (socket, hello) -> {
            Future<JsonNode> pending = send(socket, hello, call, deadline);
            sent.set(true);
            JsonNode answer = socket.await(pending, call.method(), deadline);
            if (answer.path("ok").asBoolean()) {
              return accepted.apply(answer.path("payload"));
            }
            SessionControlException why = refusal(call, hello, answer, Reason.DOOR_FAILED);
            return Receipt.refused(why.reason(), why.getMessage());
          });
    } catch (SessionControlException e) {
      return sent.get() ? Receipt.lost(e) : Receipt.notSent(e);
    }
  }

  /** Returns the failure for an answer that says neither yes nor no. */
  SessionControlException senseless(GatewayCall call) {
    return SessionControlException.of(
        Reason.STORE_UNREADABLE,
        "The answer of "
            + address
            + " to "
            + call.method()
            + " makes no sense. Check that it is an OpenClaw gateway.");
  }

  @Override
  public String toString() {
    return address.toString();
  }

  private <T> T withSocket(Deadline deadline, BiFunction<GatewaySocket, Hello, T> work) {
    try (WarmPool<GatewayAddress, GatewaySocket>.Lease lease = sockets.lease(address)) {
      try {
        Hello hello = lease.helper().hello(deadline);
        // Checked at each use, since a new socket may have reached another gateway on this port.
        checkServesStateFolder(hello);
        return work.apply(lease.helper(), hello);
      } catch (SessionControlException e) {
        // A link can die without a word, and then it must not be kept for the read-back.
        if (e.reason() == Reason.TIMED_OUT) {
          lease.discard();
        }
        throw e;
      }
    }
  }

  private static Future<JsonNode> send(
      GatewaySocket socket, Hello hello, GatewayCall call, Deadline deadline) {
    hello.checkOffers(call.method());
    deadline.check("about to send " + call.method());
    return socket.send(call);
  }

  /** Session ids cannot tell a store from a copy of it, so the folders themselves are compared. */
  private void checkServesStateFolder(Hello hello) {
    String served = hello.stateFolder();
    if (stateFolder != null && (served == null || !isSameFolder(stateFolder, served))) {
      throw address.failure(
          Reason.UNREACHABLE,
          "serves "
              + (served == null ? "a folder that it does not name" : Text.excerpt(served))
              + ", while conversations are read from "
              + stateFolder
              + ". Start that folder's gateway, or give this one as baseUrl to work on what it"
              + " holds.");
    }
  }

  private static boolean isSameFolder(Path ours, String theirs) {
    try {
      return Files.isSameFile(ours, Path.of(theirs));
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  private SessionControlException refusal(
      GatewayCall call, Hello hello, JsonNode answer, Reason otherwise) {
    JsonNode error = answer.path("error");
    // A gateway rejects a whole request for one parameter that is newer than it is.
    return error.path("message").asText().contains("unexpected property")
        ? hello.tooOld("lacks a parameter of " + call.method() + " that is needed here")
        : Refusals.describe(address, call.method(), error, otherwise);
  }
}
