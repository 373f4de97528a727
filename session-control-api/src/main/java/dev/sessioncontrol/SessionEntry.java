package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Text;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing in a conversation: a prompt, an answer, a tool's call or result, and so on.
 *
 * @since 0.2.0
 */
public final class SessionEntry {
  /** What an entry is. A later release may add kinds. */
  public enum Kind {
    /** What the user typed. */
    USER,
    /** What the agent answered. */
    ASSISTANT,
    /** What the model thought first, as far as the harness keeps that readable. */
    REASONING,
    /** A call of a tool. The text is its arguments, which are JSON for most tools. */
    TOOL_CALL,
    /** What a tool gave back. */
    TOOL_RESULT,
    /** What the harness, an editor or another agent put in. */
    CONTEXT,
    /** The place where the harness shortened the model's history. The text is its summary. */
    COMPACTION;

    /** Returns the name in JSON, such as {@code tool_call}. */
    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Returns whether this is {@code USER} or {@code ASSISTANT}, which a transcript has too. */
    public boolean isMessage() {
      return this == USER || this == ASSISTANT;
    }
  }

  private record Fields(
      Kind kind,
      String text,
      @Nullable Instant time,
      @Nullable String tool,
      @Nullable String callId,
      @Nullable String model,
      @Nullable TokenCounts tokens,
      @Nullable Notice notice) {}

  private final Fields fields;

  private SessionEntry(Builder b) {
    this.fields = new Fields(b.kind, b.text, b.time, b.tool, b.callId, b.model, b.tokens, b.notice);
  }

  /** Starts an entry of a kind, of which only the text is known. */
  public static Builder builder(Kind kind, String text) {
    return new Builder(kind).text(text);
  }

  /** Returns the entry that a message of a transcript is. */
  public static SessionEntry of(TranscriptMessage message) {
    Kind kind = message.role() == TranscriptMessage.Role.USER ? Kind.USER : Kind.ASSISTANT;
    return builder(kind, message.text()).time(message.time().orElse(null)).build();
  }

  /** Starts an entry with the values of this one. */
  public Builder toBuilder() {
    return builder(kind(), text())
        .time(fields.time)
        .tool(fields.tool)
        .callId(fields.callId)
        .model(fields.model)
        .tokens(fields.tokens)
        .notice(fields.notice);
  }

  public Kind kind() {
    return fields.kind;
  }

  /**
   * Returns the text as it is stored, control characters included. Only that of a tool's call, its
   * result or a compaction may be blank.
   */
  public String text() {
    return fields.text;
  }

  public Optional<Instant> time() {
    return Optional.ofNullable(fields.time);
  }

  /** Returns the name of the tool, for a call or a result. */
  public Optional<String> tool() {
    return Optional.ofNullable(fields.tool);
  }

  /** Returns the id that a tool's call shares with its result. */
  public Optional<String> callId() {
    return Optional.ofNullable(fields.callId);
  }

  /** Returns the model that made the entry, as the harness names it. */
  public Optional<String> model() {
    return Optional.ofNullable(fields.model);
  }

  /** Returns the tokens of a call of the model. Only the last entry that the call made has them. */
  public Optional<TokenCounts> tokens() {
    return Optional.ofNullable(fields.tokens);
  }

  /**
   * Returns what is missing here. With {@link Notice#UNREADABLE}, the entry is of the kind {@code
   * CONTEXT} and only stands in for what was passed over. With {@link Notice#CUT}, its text is not
   * whole.
   */
  public Optional<Notice> notice() {
    return Optional.ofNullable(fields.notice);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionEntry that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "SessionEntry[" + kind() + ", " + text().length() + " characters]";
  }

  /** Builds an entry. {@code null} or a blank name stands for a value that is not known. */
  public static final class Builder {
    private final Kind kind;
    private String text = "";
    private @Nullable Instant time;
    private @Nullable String tool;
    private @Nullable String callId;
    private @Nullable String model;
    private @Nullable TokenCounts tokens;
    private @Nullable Notice notice;

    private Builder(Kind kind) {
      this.kind = requireNonNull(kind, "kind");
    }

    /** Replaces the text. */
    public Builder text(String text) {
      this.text = requireNonNull(text, "text");
      return this;
    }

    /** Sets when the entry was made. */
    public Builder time(@Nullable Instant time) {
      this.time = time;
      return this;
    }

    /** Sets the name of the tool, for a call or a result. */
    public Builder tool(@Nullable String tool) {
      this.tool = Text.unlessBlank(tool);
      return this;
    }

    /** Sets the id that a tool's call shares with its result. */
    public Builder callId(@Nullable String callId) {
      this.callId = Text.unlessBlank(callId);
      return this;
    }

    /** Sets the model that made the entry, as the harness names it. */
    public Builder model(@Nullable String model) {
      this.model = Text.unlessBlank(model);
      return this;
    }

    /**
     * Sets the tokens of a call of the model. Give them only to the last entry that the call made.
     */
    public Builder tokens(@Nullable TokenCounts tokens) {
      this.tokens = tokens;
      return this;
    }

    /** Sets what is missing from the entry, such as the rest of a text that was cut. */
    public Builder notice(@Nullable Notice notice) {
      this.notice = notice;
      return this;
    }

    /** Returns the entry. Later changes to this builder do not affect it. */
    public SessionEntry build() {
      return new SessionEntry(this);
    }
  }
}
