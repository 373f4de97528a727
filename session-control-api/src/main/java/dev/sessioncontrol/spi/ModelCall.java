package dev.sessioncontrol.spi;

import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.internal.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one call of a model used. Where a harness stores only sums, one stands for all the calls in
 * a sum.
 *
 * @since 0.2.0
 */
public final class ModelCall {
  private record Fields(
      @Nullable String id,
      boolean copied,
      @Nullable Instant time,
      @Nullable String model,
      @Nullable TokenCounts tokens,
      @Nullable BigDecimal cost) {}

  private final Fields fields;

  private ModelCall(Builder b) {
    this.fields = new Fields(b.id, b.copied, b.time, b.model, b.tokens, b.cost);
  }

  /** Starts a call of which nothing is known. */
  public static Builder builder() {
    return new Builder();
  }

  public Optional<String> id() {
    return Optional.ofNullable(fields.id);
  }

  public boolean copied() {
    return fields.copied;
  }

  public Optional<Instant> time() {
    return Optional.ofNullable(fields.time);
  }

  public Optional<String> model() {
    return Optional.ofNullable(fields.model);
  }

  public Optional<TokenCounts> tokens() {
    return Optional.ofNullable(fields.tokens);
  }

  public Optional<BigDecimal> cost() {
    return Optional.ofNullable(fields.cost);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ModelCall that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "ModelCall[" + fields.id + ", " + fields.model + ", " + fields.tokens + "]";
  }

  /** Builds a call. {@code null} or blank text stands for a value that is not known. */
  public static final class Builder {
    private @Nullable String id;
    private boolean copied;
    private @Nullable Instant time;
    private @Nullable String model;
    private @Nullable TokenCounts tokens;
    private @Nullable BigDecimal cost;

    private Builder() {}

    /**
     * Sets text that every copy of the call has, and no other call in any conversation of the
     * harness. It then counts once, for the conversation that was created first. A call with no id
     * always counts.
     */
    public Builder id(@Nullable String id) {
      this.id = Text.unlessBlank(id);
      return this;
    }

    /**
     * Says that the call is known to be a fork's copy, so that it counts here only if the original
     * is gone.
     */
    public Builder copied(boolean copied) {
      this.copied = copied;
      return this;
    }

    /** Sets when the call was made, which decides its day in a report. */
    public Builder time(@Nullable Instant time) {
      this.time = time;
      return this;
    }

    /** Sets the model, as the harness names it. */
    public Builder model(@Nullable String model) {
      this.model = Text.unlessBlank(model);
      return this;
    }

    /** Sets the tokens that the call read and wrote. */
    public Builder tokens(@Nullable TokenCounts tokens) {
      this.tokens = tokens;
      return this;
    }

    /** Sets the cost in US dollars, as the harness stored it. */
    public Builder cost(@Nullable BigDecimal cost) {
      this.cost = cost;
      return this;
    }

    /** Returns the call. Later changes to this builder do not affect it. */
    public ModelCall build() {
      return new ModelCall(this);
    }
  }
}
