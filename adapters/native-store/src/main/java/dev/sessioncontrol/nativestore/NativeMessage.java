package dev.sessioncontrol.nativestore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One message of a stored conversation: a JSON object with a {@code role}. Whatever else it holds,
 * such as tool calls, is kept from loading to saving.
 */
public final class NativeMessage {
  private static final Set<String> ROLES = Set.of("system", "user", "assistant", "tool");

  private final JsonNode message;

  private NativeMessage(JsonNode message) {
    this.message = message;
  }

  /** Returns a message of the user's with this text. */
  public static NativeMessage user(String text) {
    return of("user", text);
  }

  /** Returns a message of the agent's with this text. */
  public static NativeMessage assistant(String text) {
    return of("assistant", text);
  }

  /**
   * Returns a message whose role is {@code system}, {@code user}, {@code assistant} or {@code
   * tool}.
   */
  public static NativeMessage of(String role, String text) {
    if (!ROLES.contains(role)) {
      throw Checks.badArgument(
          "role " + Text.quoted(role) + " is not one of " + new TreeSet<>(ROLES) + ".");
    }
    return new NativeMessage(
        Json.object().put("role", role).put("content", requireNonNull(text, "text")));
  }

  /**
   * Returns the message that a JSON object describes, in the chat-completions form.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}, unless it is one object with a {@code
   *     role}
   */
  public static NativeMessage fromJson(String json) {
    return parse(json)
        .orElseThrow(() -> Checks.badArgument("A message must be one JSON object with a role."));
  }

  static Optional<NativeMessage> parse(String json) {
    return Optional.of(Json.parse(json))
        .filter(message -> message.path("role").isTextual())
        .map(NativeMessage::new);
  }

  /** Returns the role as it is stored, which may be one that {@link #of} would refuse. */
  public String role() {
    return message.path("role").asText();
  }

  /** Returns the text. For content in parts, it is the text parts, one a line. */
  public String text() {
    JsonNode content = message.path("content");
    return content.isTextual()
        ? content.textValue()
        : String.join("\n", content.findValuesAsText("text"));
  }

  /** Returns the whole message as one line of JSON. */
  public String toJson() {
    return Json.write(message);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NativeMessage that && message.equals(that.message);
  }

  @Override
  public int hashCode() {
    return message.hashCode();
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "NativeMessage[" + role() + "]";
  }
}
