package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What some conversations take on disk and have used of a model. Each figure is the sum of those
 * that are stored, and is absent if none is.
 *
 * @since 0.2.0
 */
public final class UsageGroup {
  private record Fields(
      @Nullable String key,
      @Nullable SessionRow row,
      long conversations,
      @Nullable Long bytes,
      TokenCounts tokens,
      @Nullable BigDecimal cost) {}

  private final Fields fields;

  private UsageGroup(Builder b) {
    this.fields = new Fields(b.key, b.row, b.conversations, b.bytes, b.tokens, b.cost);
  }

  /** Starts a group with no conversations and no known figure. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns what the group has in common, as {@link UsageReport.By} describes it. The total has no
   * key, nor has the group whose project or model is not known.
   */
  public Optional<String> key() {
    return Optional.ofNullable(fields.key);
  }

  /** Returns the conversation, in a report by conversation. */
  public Optional<SessionRow> row() {
    return Optional.ofNullable(fields.row);
  }

  /**
   * Returns how many conversations have a part in the group. One may be in several days or models.
   */
  public long conversations() {
    return fields.conversations;
  }

  /**
   * Returns their size. By day or model, all of a conversation's goes to the group of its latest
   * call.
   */
  public OptionalLong bytes() {
    return fields.bytes == null ? OptionalLong.empty() : OptionalLong.of(fields.bytes);
  }

  public TokenCounts tokens() {
    return fields.tokens;
  }

  /** Returns the cost in US dollars, as the harnesses worked it out. The library has no prices. */
  public Optional<BigDecimal> cost() {
    return Optional.ofNullable(fields.cost);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UsageGroup that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "UsageGroup["
        + key().map(key -> key + ", ").orElse("")
        + conversations()
        + " conversations, "
        + tokens()
        + "]";
  }

  /** Builds a group, which starts out empty. {@code null} stands for a value that is not known. */
  public static final class Builder {
    private @Nullable String key;
    private @Nullable SessionRow row;
    private long conversations;
    private @Nullable Long bytes;
    private TokenCounts tokens = TokenCounts.of(null, null, null, null);
    private @Nullable BigDecimal cost;

    private Builder() {}

    /** Sets what the group has in common, such as a folder or a day. */
    public Builder key(@Nullable String key) {
      this.key = key;
      return this;
    }

    /** Sets the conversation, for a report by conversation. */
    public Builder row(@Nullable SessionRow row) {
      this.row = row;
      return this;
    }

    /** Sets how many conversations have a part in the group. */
    public Builder conversations(long conversations) {
      this.conversations = conversations;
      return this;
    }

    /** Sets the size of those conversations, in bytes. */
    public Builder bytes(@Nullable Long bytes) {
      this.bytes = bytes;
      return this;
    }

    /** Sets the tokens that their calls of a model used. */
    public Builder tokens(TokenCounts tokens) {
      this.tokens = requireNonNull(tokens, "tokens");
      return this;
    }

    /** Sets the cost. Its trailing zeros are dropped, so that equal amounts are equal. */
    public Builder cost(@Nullable BigDecimal cost) {
      this.cost = cost == null ? null : cost.stripTrailingZeros();
      return this;
    }

    /** Returns the group. Later changes to this builder do not affect it. */
    public UsageGroup build() {
      return new UsageGroup(this);
    }
  }
}
