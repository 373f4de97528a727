package dev.sessioncontrol;

import static dev.sessioncontrol.internal.Text.unlessBlank;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Text;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One conversation in a list, in the same shape for every harness. Metadata only. */
public final class SessionRow {
  /** The most characters that a title has. */
  public static final int MAX_TITLE_LENGTH = 200;

  private record Fields(
      SessionRef ref,
      @Nullable String title,
      @Nullable String cwd,
      @Nullable Instant createdAt,
      Instant updatedAt,
      boolean archived,
      @Nullable Boolean pinned,
      @Nullable Long sizeBytes,
      @Nullable SessionRef parent,
      @Nullable String model,
      @Nullable String gitBranch,
      @Nullable String surface,
      @Nullable SessionRef worker) {}

  private final Fields fields;

  private SessionRow(Builder b) {
    this.fields =
        new Fields(
            b.ref,
            b.title,
            b.cwd,
            b.createdAt,
            b.updatedAt,
            b.archived,
            b.pinned,
            b.sizeBytes,
            b.parent,
            b.model,
            b.gitBranch,
            b.surface,
            b.worker);
  }

  /** Starts an active row, of which only the time of the last activity is known. */
  public static Builder builder(SessionRef ref, Instant updatedAt) {
    return new Builder(ref, updatedAt);
  }

  /** Starts a row with the values of this one. */
  public Builder toBuilder() {
    Builder builder = builder(ref(), updatedAt());
    // It is on one line already, and a listing copies every row.
    builder.title = fields.title;
    return builder
        .cwd(fields.cwd)
        .createdAt(fields.createdAt)
        .archived(fields.archived)
        .pinned(fields.pinned)
        .sizeBytes(fields.sizeBytes)
        .parent(fields.parent)
        .model(fields.model)
        .gitBranch(fields.gitBranch)
        .surface(fields.surface)
        .worker(fields.worker);
  }

  public SessionRef ref() {
    return fields.ref;
  }

  /** Returns the title: one line of at most {@value #MAX_TITLE_LENGTH} characters. */
  public Optional<String> title() {
    return Optional.ofNullable(fields.title);
  }

  /**
   * Returns the working folder as the harness recorded it. It is text, because it may belong to
   * another machine, or be one that this JVM's locale cannot spell as a path.
   */
  public Optional<String> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  public Optional<Instant> createdAt() {
    return Optional.ofNullable(fields.createdAt);
  }

  /** Returns the time of the last activity. */
  public Instant updatedAt() {
    return fields.updatedAt;
  }

  public boolean archived() {
    return fields.archived;
  }

  /** Returns whether the user pinned it, for a harness that has pins. */
  public Optional<Boolean> pinned() {
    return Optional.ofNullable(fields.pinned);
  }

  /** Returns the size of what the harness stores of the conversation, where that is known. */
  public OptionalLong sizeBytes() {
    return fields.sizeBytes == null ? OptionalLong.empty() : OptionalLong.of(fields.sizeBytes);
  }

  /** Returns the conversation that spawned this one. */
  public Optional<SessionRef> parent() {
    return Optional.ofNullable(fields.parent);
  }

  /** Returns the model, as the harness names it. */
  public Optional<String> model() {
    return Optional.ofNullable(fields.model);
  }

  /**
   * Returns the git branch that the conversation was on, where the harness stores it.
   *
   * @since 0.2.0
   */
  public Optional<String> gitBranch() {
    return Optional.ofNullable(fields.gitBranch);
  }

  /** Returns the chat surface of an orchestrator's binding. */
  public Optional<String> surface() {
    return Optional.ofNullable(fields.surface);
  }

  /** Returns the conversation that does the work of an orchestrator's binding. */
  public Optional<SessionRef> worker() {
    return Optional.ofNullable(fields.worker);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionRow that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the title, which is often the start of a prompt. */
  @Override
  public String toString() {
    return "SessionRow[" + ref() + ", " + updatedAt() + (archived() ? ", archived]" : "]");
  }

  /** Builds a row. {@code null} or blank text stands for a value that is not known. */
  public static final class Builder {
    private final SessionRef ref;
    private final Instant updatedAt;
    private @Nullable String title;
    private @Nullable String cwd;
    private @Nullable Instant createdAt;
    private boolean archived;
    private @Nullable Boolean pinned;
    private @Nullable Long sizeBytes;
    private @Nullable SessionRef parent;
    private @Nullable String model;
    private @Nullable String gitBranch;
    private @Nullable String surface;
    private @Nullable SessionRef worker;

    private Builder(SessionRef ref, Instant updatedAt) {
      this.ref = requireNonNull(ref, "ref");
      this.updatedAt = requireNonNull(updatedAt, "updatedAt");
    }

    /** Sets the title, which is put on one line and cut to length. */
    public Builder title(@Nullable String title) {
      this.title = title == null ? null : unlessBlank(Text.oneLine(title, MAX_TITLE_LENGTH));
      return this;
    }

    /** Sets the working folder, as the harness recorded it. */
    public Builder cwd(@Nullable String cwd) {
      this.cwd = unlessBlank(cwd);
      return this;
    }

    /** Sets when the conversation began. */
    public Builder createdAt(@Nullable Instant createdAt) {
      this.createdAt = createdAt;
      return this;
    }

    /** Sets whether the conversation is archived. The default is false. */
    public Builder archived(boolean archived) {
      this.archived = archived;
      return this;
    }

    /** Sets whether the user pinned it, or {@code null} for a harness that has no pins. */
    public Builder pinned(@Nullable Boolean pinned) {
      this.pinned = pinned;
      return this;
    }

    /** Sets how many bytes the harness stores of the conversation. */
    public Builder sizeBytes(@Nullable Long sizeBytes) {
      this.sizeBytes = sizeBytes;
      return this;
    }

    /** Sets the conversation that spawned this one. */
    public Builder parent(@Nullable SessionRef parent) {
      this.parent = parent;
      return this;
    }

    /** Sets the model, as the harness names it. */
    public Builder model(@Nullable String model) {
      this.model = unlessBlank(model);
      return this;
    }

    /**
     * Sets the git branch.
     *
     * @since 0.2.0
     */
    public Builder gitBranch(@Nullable String gitBranch) {
      this.gitBranch = unlessBlank(gitBranch);
      return this;
    }

    /** Sets the chat surface of an orchestrator's binding. */
    public Builder surface(@Nullable String surface) {
      this.surface = unlessBlank(surface);
      return this;
    }

    /** Sets the conversation that does the work of an orchestrator's binding. */
    public Builder worker(@Nullable SessionRef worker) {
      this.worker = worker;
      return this;
    }

    /** Returns the row. Later changes to this builder do not affect it. */
    public SessionRow build() {
      return new SessionRow(this);
    }
  }
}
