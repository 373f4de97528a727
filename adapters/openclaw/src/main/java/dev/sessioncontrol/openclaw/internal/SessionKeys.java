package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The grammar of keys. A conversation's id is its key, and its profile is its agent. */
final class SessionKeys {
  private static final String AGENT = "[a-z0-9][a-z0-9_-]{0,63}";
  private static final Pattern SCOPED = Pattern.compile("agent:(" + AGENT + "):.+");
  private static final Set<String> UNSCOPED = Set.of("global", "unknown");
  private static final String DEFAULT_AGENT = "main";

  private SessionKeys() {}

  /** Refuses a bare name, which the gateway would expand to some key of its own choosing. */
  static SessionRef validate(SessionRef ref) {
    ref.profile().ifPresent(SessionKeys::checkAgent);
    SessionRef full =
        parse(ref.id(), ref.profile().orElse(DEFAULT_AGENT))
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        "session "
                            + Text.quoted(ref.id())
                            + " is not a key of openclaw. A key is agent:<agent>:<name>, exactly as"
                            + " listed."));
    if (ref.profile().isPresent() && !ref.equals(full)) {
      throw Checks.badArgument(
          "session "
              + Text.quoted(ref.id())
              + " belongs to the agent "
              + agentOf(full)
              + ". Leave profile unset, or name that agent.");
    }
    return full;
  }

  static void checkAgent(String profile) {
    if (!isAgent(profile)) {
      throw Checks.badArgument(
          "profile "
              + Text.quoted(profile)
              + " is not the id of an OpenClaw agent, which has lower-case letters, digits, - and"
              + " _.");
    }
  }

  static boolean isAgent(String name) {
    return name.matches(AGENT);
  }

  /** Returns the reference of a key. Its owner counts only if the key itself names no agent. */
  static Optional<SessionRef> parse(String key, String owner) {
    Matcher scoped = SCOPED.matcher(key);
    if (scoped.matches()) {
      return Optional.of(SessionRef.of(HarnessId.OPENCLAW, key, scoped.group(1)));
    }
    return UNSCOPED.contains(key)
        ? Optional.of(SessionRef.of(HarnessId.OPENCLAW, key, owner))
        : Optional.empty();
  }

  /** Returns the reference of a row or a result that the gateway sent. */
  static Optional<SessionRef> of(JsonNode answer) {
    return parse(answer.path("key").asText(), answer.path("agentId").asText(DEFAULT_AGENT));
  }

  static String agentOf(SessionRef ref) {
    return ref.profile().orElseThrow();
  }

  static boolean namesItsAgent(SessionRef ref) {
    return !UNSCOPED.contains(ref.id());
  }

  /**
   * Spells a key for {@code openclaw tui}, to which {@code agent:NAME:global} is a {@code global}.
   */
  static String forTerminal(SessionRef ref) {
    String global = "agent:" + agentOf(ref) + ":global";
    if (ref.id().equals("global")) {
      return global;
    }
    if (ref.id().equals(global) || !namesItsAgent(ref)) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "`openclaw tui` may take "
              + ref.id()
              + " for another conversation. Open it in OpenClaw's Control UI.");
    }
    return ref.id();
  }

  /** Returns the parameters that name a conversation to the gateway, with its key in a field. */
  static ObjectNode params(String field, SessionRef ref) {
    ObjectNode params = Json.object().put(field, ref.id());
    return namesItsAgent(ref) ? params : params.put("agentId", agentOf(ref));
  }
}
