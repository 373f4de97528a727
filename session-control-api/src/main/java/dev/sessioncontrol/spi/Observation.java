package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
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
  }

  public static Builder builder(Role role, SessionRow row) {
    return new Builder(role, row);
  }

  public Role role() {
    return role;
  }

  public SessionRow row() {
    return row;
  }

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

    private Builder(Role role, SessionRow row) {
      this.role = requireNonNull(role, "role");
      this.row = row;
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

    public Builder activity(Activity activity) {
      this.activity = requireNonNull(activity, "activity");
      return this;
    }

    public Observation build() {
      return new Observation(this);
    }
  }
}
