package dev.sessioncontrol.opencodeclient.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.http.HttpFailure;
import dev.sessioncontrol.support.internal.http.HttpReply;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Speaks to one {@code opencode serve}, and knows what its answers mean. A subclass words the
 * advice in a failure, which depends on how its user came by the server. Make one for each
 * operation, since it remembers the server's version.
 */
public abstract class AbstractOpenCodeClient {
  /** How long to wait before asking a server that is still starting again. */
  private static final Duration STARTING_POLL = Duration.ofMillis(50);

  protected final Product product;
  protected final Endpoint endpoint;
  private final Http http;
  private final String subject;
  private final Reason ofFailedRead;
  private volatile boolean versionWasAsked;
  private volatile Optional<Version> version = Optional.empty();

  /**
   * Contacts nothing yet.
   *
   * @param subject what the user calls the thing that has a folder, such as "session"
   * @param ofFailedRead the reason to give when OpenCode answers a read with an error of its own
   */
  protected AbstractOpenCodeClient(
      Product product, Http http, Endpoint endpoint, String subject, Reason ofFailedRead) {
    this.product = product;
    this.http = http;
    this.endpoint = endpoint;
    this.subject = subject;
    this.ofFailedRead = ofFailedRead;
  }

  /** Says what to do when the server does not let us in. */
  protected abstract String credentialsHint();

  /** Says what to do when something other than OpenCode answers. */
  protected abstract String addressHint();

  /** Returns whether this client works with a server of that version. By default only with 1. */
  protected boolean worksWith(Version version) {
    return !isLater(version);
  }

  /** Returns the failure for a server that {@link #worksWith} rules out. */
  protected abstract SessionControlException laterServer(Version version);

  /** Returns the failure for a reply that is neither a success nor an error of OpenCode's. */
  protected SessionControlException foreignReply(HttpReply reply) {
    return notOpenCode();
  }

  /** Returns whether this is OpenCode 2 or later, which upgrades the store as soon as it starts. */
  public static boolean isLater(Version version) {
    return version.major() > 1;
  }

  public final Product product() {
    return product;
  }

  public final Endpoint endpoint() {
    return endpoint;
  }

  /** Returns the JSON of a successful read, or throws why there is none. */
  public final JsonNode read(HttpCall call, Deadline deadline) {
    return success(send(call, deadline), deadline).json();
  }

  /** Returns nothing only if OpenCode itself says that the session is not there. */
  public final Optional<JsonNode> readUnlessGone(HttpCall call, Deadline deadline) {
    return replyUnlessGone(call, deadline).map(HttpReply::json);
  }

  /** Does as {@link #readUnlessGone}, and keeps the headers. */
  public final Optional<HttpReply> replyUnlessGone(HttpCall call, Deadline deadline) {
    HttpReply reply = send(call, deadline);
    return isGone(reply) ? Optional.empty() : Optional.of(success(reply, deadline));
  }

  /** Returns the door that sends a change to this server. */
  public final Door door(HttpCall call) {
    return http.door(endpoint, call, reply -> receipt(call, reply));
  }

  private Receipt receipt(HttpCall call, HttpReply reply) {
    if (reply.isJsonSuccess() || reply.status() == 204) {
      // The routes behind /api wrap their results.
      JsonNode result = reply.json().has("data") ? reply.json().path("data") : reply.json();
      String created = call.method().equals("POST") ? Json.text(result.path("id")) : null;
      return Receipt.ok(created == null ? null : product.ref(created));
    }
    SessionControlException failure = failure(reply, Reason.DOOR_FAILED);
    // A proxy's own 502 or 504 says nothing of what the server behind it did.
    boolean answeredByProxy = reply.status() > 500 && errorName(reply).isEmpty();
    return answeredByProxy
        ? Receipt.lost(failure)
        : Receipt.refused(failure.reason(), failure.getMessage());
  }

  /** Asks after the server's health. There is no reply if no connection to it can be made. */
  protected final Optional<HttpReply> healthIfListening(Deadline deadline) {
    try {
      return Optional.of(http.send(endpoint, OpenCodeRoutes.HEALTH, deadline));
    } catch (HttpFailure e) {
      if (e.why().reason() == Reason.UNREACHABLE
          && e.toReceipt().status() == Receipt.Status.NOT_SENT) {
        return Optional.empty();
      }
      throw e.why();
    }
  }

  /** Returns whether a reply may be the web page, with which OpenCode answers an unknown route. */
  protected static boolean isWebPage(HttpReply reply) {
    return reply.status() == 200 && !reply.isJsonSuccess();
  }

  /** Asks for the version, and refuses too late an OpenCode. An old server may lack the route. */
  public final void checkVersion(Deadline deadline) {
    HttpReply reply = send(OpenCodeRoutes.HEALTH, deadline);
    Optional<Version> later = refuseLater(reply, deadline);
    if (reply.status() != 200 && reply.status() != 404) {
      throw failure(reply, ofFailedRead);
    }
    version = later.or(() -> Version.find(reply.json().path("version").asText()));
    versionWasAsked = true;
  }

  /** Returns the version, as {@link #checkVersion} found it or finds it now. */
  public final Optional<Version> version(Deadline deadline) {
    if (!versionWasAsked) {
      checkVersion(deadline);
    }
    return version;
  }

  /**
   * Returns whether the second engine's routes may be used. A server older than any tested may pass
   * a route that it lacks on to the vendor, with our credentials.
   */
  public final boolean hasApi(Deadline deadline) {
    Version oldest = Version.find(product.testedVersions().get(0)).orElseThrow();
    return version(deadline).filter(found -> !found.isBefore(oldest)).isPresent();
  }

  /** Returns the ids of the sessions that have a turn running: at least those of one folder. */
  public final Set<String> busy(String folder, Deadline deadline) {
    return Stream.concat(busyClassic(folder, deadline), busyThroughApi(deadline)).collect(toSet());
  }

  /**
   * Tells each engine that runs a turn of the session to stop it, and returns whether one did run.
   * An engine says yes whatever it did, so the caller must watch {@link #busy}.
   *
   * @param folder the session's, which reaches even a turn whose session has been deleted
   */
  public final boolean abort(String id, String folder, Deadline deadline) {
    boolean classic = busyClassic(folder, deadline).anyMatch(id::equals);
    if (classic) {
      read(OpenCodeRoutes.inFolder(product, folder, OpenCodeRoutes.abort(id)), deadline);
    }
    return abortThroughApi(id, deadline) || classic;
  }

  /** Does as {@link #busy} for the engine behind {@code /api}, which is all that version 2 has. */
  public final Stream<String> busyThroughApi(Deadline deadline) {
    if (!hasApi(deadline)) {
      return Stream.empty();
    }
    JsonNode running = read(OpenCodeRoutes.API_STATUS, deadline).path("data");
    if (!running.isObject()) {
      throw notOpenCode();
    }
    return running.propertyStream().map(Map.Entry::getKey);
  }

  /** Does as {@link #abort} for that engine. */
  public final boolean abortThroughApi(String id, Deadline deadline) {
    if (busyThroughApi(deadline).noneMatch(id::equals)) {
      return false;
    }
    HttpReply reply = send(OpenCodeRoutes.apiAbort(id), deadline);
    if (reply.status() != 204 && !reply.isJsonSuccess()) {
      throw failure(reply, Reason.DOOR_FAILED);
    }
    return true;
  }

  public final SessionControlException notOpenCode() {
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        endpoint + " does not answer as " + product + " does. " + addressHint());
  }

  /** The first engine knows the status of one folder at a time, and by default of its own. */
  private Stream<String> busyClassic(String folder, Deadline deadline) {
    return spellings(folder).flatMap(spelling -> busyIn(spelling, deadline));
  }

  private Stream<String> busyIn(String folder, Deadline deadline) {
    JsonNode statuses =
        read(OpenCodeRoutes.inFolder(product, folder, OpenCodeRoutes.STATUS), deadline);
    if (!statuses.isObject()) {
      throw notOpenCode();
    }
    return statuses
        .propertyStream()
        .filter(status -> !status.getValue().path("type").asText().equals("idle"))
        .map(Map.Entry::getKey);
  }

  /**
   * OpenCode decodes a stored folder once more, and so runs a turn of {@code a%20b} in {@code a b}.
   */
  private static Stream<String> spellings(String folder) {
    try {
      return Stream.of(folder, URLDecoder.decode(folder.replace("+", "%2B"), UTF_8)).distinct();
    } catch (IllegalArgumentException e) {
      return Stream.of(folder);
    }
  }

  /** Sends a request, and again while the server is starting, when it acts on none. */
  private HttpReply send(HttpCall call, Deadline deadline) {
    try {
      HttpReply reply = http.send(endpoint, call, deadline);
      while (isStarting(reply)) {
        deadline.pause(STARTING_POLL, "waiting for " + endpoint + " to finish starting");
        reply = http.send(endpoint, call, deadline);
      }
      return reply;
    } catch (HttpFailure e) {
      throw e.why();
    }
  }

  /**
   * Returns whether OpenCode 2 listens but is not ready yet. The route that names its version
   * answers alike while it stops, and then the next try finds nobody there.
   */
  private static boolean isStarting(HttpReply reply) {
    return reply.status() == 503 && (errorName(reply).equals("service_starting") || isInfo(reply));
  }

  /** Returns whether OpenCode 2 describes itself, which it does with any status. */
  private static boolean isInfo(HttpReply reply) {
    return reply.json().hasNonNull("version") && reply.json().hasNonNull("pid");
  }

  /** Returns a reply that is a success, and throws what any other means. */
  protected final HttpReply success(HttpReply reply, Deadline deadline) {
    if (reply.isJsonSuccess()) {
      return reply;
    }
    refuseLater(reply, deadline);
    // A session that is gone says nothing against the store.
    throw failure(reply, isGone(reply) ? Reason.DOOR_FAILED : ofFailedRead);
  }

  /**
   * OpenCode 2 answers version 1's routes with its web page, and names itself on one of its own.
   * Returns the version of such a server, if this client works with it.
   */
  private Optional<Version> refuseLater(HttpReply reply, Deadline deadline) {
    if (!isWebPage(reply)) {
      return Optional.empty();
    }
    JsonNode info = send(OpenCodeRoutes.INFO_OF_VERSION_2, deadline).json();
    Optional<Version> later =
        Version.find(info.path("version").asText()).filter(AbstractOpenCodeClient::isLater);
    if (later.isPresent() && !worksWith(later.get())) {
      throw laterServer(later.get());
    }
    return later;
  }

  private static boolean isGone(HttpReply reply) {
    return reply.status() == 404
        && (reply.json().path("name").asText().equals("NotFoundError")
            || errorName(reply).equals("SessionNotFoundError"));
  }

  /**
   * Returns "" for a reply that is no error of OpenCode's. Those behind /api have a tag, and those
   * of a version 2 that is not ready have a code.
   */
  private static String errorName(HttpReply reply) {
    String code = reply.json().path("code").asText();
    if (code.startsWith("service_")) {
      return code;
    }
    if (reply.status() == 500 && isInfo(reply)) {
      return "service_failed";
    }
    return reply.json().path("_tag").asText(reply.json().path("name").asText());
  }

  private SessionControlException failure(HttpReply reply, Reason ofOpenCode) {
    if (reply.status() == 401 || reply.status() == 403) {
      return SessionControlException.of(
          Reason.UNAUTHORIZED, endpoint + " answered " + reply.status() + ". " + credentialsHint());
    }
    String name = errorName(reply);
    if (name.isEmpty()) {
      return foreignReply(reply);
    }
    // The errors of a configuration quote its text.
    String detail =
        name.contains("Config")
            ? "Mend the %s.json of the %s's folder, or the global one."
                .formatted(product.word(), subject)
            : endpoint.excerpt(reply.json().findPath("message").asText());
    return SessionControlException.of(
        ofOpenCode,
        (product + " answered " + reply.status() + " " + endpoint.excerpt(name) + ". " + detail)
            .strip());
  }
}
