package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What conversations take on disk and have used of models, in groups.
 *
 * @since 0.2.0
 */
public final class UsageReport {
  /**
   * What makes a group, and its {@linkplain UsageGroup#key() key}. A later release may add more.
   */
  public enum By {
    /** The working folder, as the harness recorded it. */
    PROJECT,
    /** The harness's id. */
    HARNESS,
    /** The model of each call, as the harness names it. */
    MODEL,
    /**
     * The date of each call, such as {@code 2026-03-01}, in the time zone of the JVM that reads the
     * store.
     */
    DAY,
    /** The conversation's id. The group has its row. */
    CONVERSATION;

    /** Returns the name in JSON, such as {@code project}. */
    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Fields(List<UsageGroup> groups, UsageGroup total, List<SessionProblem> problems) {}

  private final Fields fields;

  private UsageReport(Fields fields) {
    this.fields = fields;
  }

  /**
   * Returns a report with its groups in the given order, their total, and what could not be read.
   */
  public static UsageReport of(
      Collection<UsageGroup> groups, UsageGroup total, Collection<SessionProblem> problems) {
    return new UsageReport(
        new Fields(List.copyOf(groups), requireNonNull(total, "total"), List.copyOf(problems)));
  }

  /**
   * Returns the groups: days in their order, and others with the most tokens first, then the most
   * bytes.
   */
  public List<UsageGroup> groups() {
    return fields.groups;
  }

  public UsageGroup total() {
    return fields.total;
  }

  /** Returns what could not be read. While there is any, the figures may be too low. */
  public List<SessionProblem> problems() {
    return fields.problems;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UsageReport that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "UsageReport["
        + groups().size()
        + " groups, "
        + total()
        + ", problems "
        + problems()
        + "]";
  }
}
