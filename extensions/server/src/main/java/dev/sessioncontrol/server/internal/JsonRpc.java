package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonOutline;
import dev.sessioncontrol.json.internal.JsonValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers one JSON-RPC 2.0 message. */
public record JsonRpc(MethodTable table) {
  private static final int LARGEST_ARRAY = 100;
  private static final Set<String> MEMBERS = Set.of("jsonrpc", "id", "method", "params");

  /** Returns the reply's frame. A notification has none. */
  Optional<byte[]> answer(byte[] frame, Memory.Share share, Presence sender) {
    try {
      return answerAll(RequestText.json(frame, share), sender);
    } catch (Failure | Error e) {
      Failure failure = Failure.of(e);
      Object id = failure.isOfUnreadableText() ? null : JsonOutline.requestId(frame);
      return Optional.of(JsonValues.frame(reply(id, "error", failure.forRpc())));
    }
  }

  private Optional<byte[]> answerAll(@Nullable Object message, Presence sender) {
    if (!(message instanceof List<?> requests)) {
      return answerOne(message, sender).map(JsonValues::frame);
    }
    if (requests.isEmpty() || requests.size() > LARGEST_ARRAY) {
      return Optional.of(
          refusal(Failure.invalid(400, "An array must hold 1 to " + LARGEST_ARRAY + " requests.")));
    }
    List<Object> replies = new ArrayList<>();
    requests.forEach(request -> answerOne(request, sender).ifPresent(replies::add));
    return replies.isEmpty() ? Optional.empty() : Optional.of(JsonValues.frame(replies));
  }

  /**
   * Returns what may be written ahead of a reply, to find out whether anybody is left to read it.
   * The end of the input does not tell: a pipe ends its input and then waits for the answers.
   */
  static byte[] probe() {
    return new byte[] {' '};
  }

  /** Returns the reply to a request whose id was never read. */
  static byte[] refusal(Failure failure) {
    return JsonValues.frame(reply(null, "error", failure.forRpc()));
  }

  private Optional<Object> answerOne(@Nullable Object message, Presence sender) {
    Map<?, ?> request = message instanceof Map<?, ?> members ? members : new HashMap<>();
    Object id = request.get("id");
    if (id instanceof String text && text.length() > JsonOutline.LONGEST_ID) {
      Failure failure =
          Failure.invalid(400, "An id may have " + JsonOutline.LONGEST_ID + " characters.");
      return Optional.of(reply(null, "error", failure.forRpc()));
    }
    boolean soundId = id == null || id instanceof String || id instanceof Number;
    // A misspelt "params" must not turn a narrow call into one with no filter.
    if (!(request.get("method") instanceof String method)
        || !"2.0".equals(request.get("jsonrpc"))
        || !soundId
        || !MEMBERS.containsAll(request.keySet())) {
      Failure failure =
          Failure.invalid(
              400, "A request is an object of \"jsonrpc\": \"2.0\", id, method and params.");
      return Optional.of(reply(soundId ? id : null, "error", failure.forRpc()));
    }
    Object reply;
    try {
      MethodEntry entry = table.named(method);
      reply =
          reply(id, "result", table.call(entry, MethodTable.params(request.get("params")), sender));
    } catch (Failure failure) {
      reply = reply(id, "error", failure.forRpc());
    }
    return request.containsKey("id") ? Optional.of(reply) : Optional.empty();
  }

  private static Object reply(@Nullable Object id, String key, @Nullable Object value) {
    return JsonMap.of("jsonrpc", "2.0").withOrNull("id", id).withOrNull(key, value);
  }
}
