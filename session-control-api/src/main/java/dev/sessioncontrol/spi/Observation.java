package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** What a store holds of one conversation at one moment. One that is absent has no observation. */
public final class Observation {
  /** Why the conversation is watched. */
  public enum Role {
    /** The verb is aimed at it. */
    TARGET,
    /** The harness applies the verb to it too, and that must be proven as well. */
    TAKEN_ALONG,
    /** The door might harm it, and it must still be there afterwards. */
    BYSTANDER
  }

  private final Role role;
  private final SessionRow row;
  private final List<Trace> traces;
  private final String incarnation;
  private final String storedTitle;
  private final String resetMark;
  private final String useMark;
  private final boolean pristine;
  private final Activity activity;
  private final SessionRef original;
  private final List<String> lacks;
  private final boolean abridged;

  private Observation(Builder builder) {
    this.role = builder.role;
    this.row = builder.row;
    this.traces = builder.traces;
    this.incarnation = builder.incarnation;
    this.storedTitle = builder.storedTitle;
    this.resetMark = builder.resetMark;
    this.useMark = builder.useMark;
    this.pristine = builder.pristine;
    this.activity = builder.activity;
    this.original = builder.original;
    this.lacks = List.copyOf(builder.lacks);
    this.abridged = builder.abridged;
  }

  /** Starts an observation of a conversation, with the part that it plays in the change. */
  public static Builder builder(Role role, SessionRow row) {
    return new Builder(role, row);
  }

  /**
   * Starts an observation with the values of this one, in a role.
   *
   * @since 0.2.0
   */
  public Builder toBuilder(Role role) {
    Builder builder =
        builder(role, row)
            .traces(traces)
            .incarnation(incarnation)
            .storedTitle(storedTitle)
            .resetMark(resetMark)
            .useMark(useMark)
            .pristine(pristine)
            .activity(activity)
            .original(original)
            .abridged(abridged);
    lacks.forEach(builder::lacks);
    return builder;
  }

  public Role role() {
    return role;
  }

  public SessionRow row() {
    return row;
  }

  /** Returns the reference of the {@link #row()}. */
  public SessionRef ref() {
    return row.ref();
  }

  public List<Trace> traces() {
    return traces;
  }

  public String incarnation() {
    return incarnation;
  }

  public String storedTitle() {
    return storedTitle;
  }

  public String resetMark() {
    return resetMark;
  }

  /**
   * Returns what was given to {@link Builder#useMark}, or empty text.
   *
   * @since 0.2.0
   */
  public String useMark() {
    return useMark;
  }

  public boolean pristine() {
    return pristine;
  }

  public Activity activity() {
    return activity;
  }

  /**
   * Returns what was given to {@link Builder#original}.
   *
   * @since 0.2.0
   */
  public SessionRef original() {
    return original;
  }

  /**
   * Returns what was given to {@link Builder#lacks}.
   *
   * @since 0.2.0
   */
  public List<String> lacks() {
    return lacks;
  }

  /**
   * Returns what was given to {@link Builder#abridged}.
   *
   * @since 0.2.0
   */
  public boolean abridged() {
    return abridged;
  }

  @Override
  public String toString() {
    return role + " " + ref() + " " + traces;
  }

  /** Builds an observation. It starts as an idle conversation that is one row. */
  public static final class Builder {
    private final Role role;
    private final SessionRow row;
    private List<Trace> traces;
    private String incarnation = "";
    private String storedTitle;
    private String resetMark = "";
    private String useMark = "";
    private boolean pristine;
    private Activity activity = Activity.IDLE;
    private SessionRef original;
    private final List<String> lacks = new ArrayList<>();
    private boolean abridged;

    private Builder(Role role, SessionRow row) {
      this.role = requireNonNull(role, "role");
      this.row = row;
      this.original = row.ref();
      this.traces = List.of(Trace.flag("row", row.archived()));
      this.storedTitle = row.title().orElse("");
    }

    /** Sets everything that the store holds of the conversation: at least one trace. */
    public Builder traces(Collection<Trace> traces) {
      if (traces.isEmpty()) {
        throw new IllegalArgumentException("A conversation with no trace is absent: leave it out.");
      }
      this.traces = List.copyOf(traces);
      return this;
    }

    /**
     * Sets what tells this conversation from a later one with the same id, for a harness that
     * reuses ids. It must not change when a part is lost, or half a delete would pass for a whole.
     */
    public Builder incarnation(String incarnation) {
      this.incarnation = requireNonNull(incarnation, "incarnation");
      return this;
    }

    /** Sets the exact text that a rename replaces, where the row's title may differ from it. */
    public Builder storedTitle(String storedTitle) {
      this.storedTitle = requireNonNull(storedTitle, "storedTitle");
      return this;
    }

    /** Sets words that a reset changes and nothing else does, as in {@code "revision 7"}. */
    public Builder resetMark(String resetMark) {
      this.resetMark = requireNonNull(resetMark, "resetMark");
      return this;
    }

    /**
     * Sets text that every turn changes, such as a count of messages. It is needed where a turn may
     * leave the row's time and size as they were.
     *
     * @since 0.2.0
     */
    public Builder useMark(String useMark) {
      this.useMark = requireNonNull(useMark, "useMark");
      return this;
    }

    /** Says that a reset would have nothing to clear, and so would not move the mark. */
    public Builder pristine(boolean pristine) {
      this.pristine = pristine;
      return this;
    }

    /**
     * Sets whether something is using the conversation. The default is {@link Activity#IDLE}, so
     * set {@link Activity#UNKNOWN} if you cannot tell.
     */
    public Builder activity(Activity activity) {
      this.activity = requireNonNull(activity, "activity");
      return this;
    }

    /**
     * Says which of a backup's conversations this is, for a harness that restores under a new id.
     * Unset, it is the one with the same id.
     *
     * @since 0.2.0
     */
    public Builder original(SessionRef original) {
      this.original = requireNonNull(original, "original");
      return this;
    }

    /**
     * Adds something that a restore or a fork has yet to give it, as in {@code "its row"}. Before
     * the door of a restore, this says that the conversation is the backup's own, half restored.
     *
     * @since 0.2.0
     */
    public Builder lacks(String part) {
      lacks.add(requireNonNull(part, "part"));
      return this;
    }

    /**
     * Says that the harness is known to leave some of the original out of this copy, such as what
     * came before a compaction. It must then have the rest in order, with the last message. Give
     * the plan a notice that says what is left out.
     *
     * @since 0.2.0
     */
    public Builder abridged(boolean abridged) {
      this.abridged = abridged;
      return this;
    }

    /** Returns the observation. Later changes to this builder do not affect it. */
    public Observation build() {
      return new Observation(this);
    }
  }
}
