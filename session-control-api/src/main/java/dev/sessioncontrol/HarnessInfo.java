package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One harness as it was found on this machine. No method here does I/O. */
public final class HarnessInfo {
  private record Fields(
      HarnessId id,
      @Nullable String program,
      @Nullable String version,
      @Nullable String store,
      Map<SessionVerb, List<SessionDoor>> doors,
      Map<SessionVerb, String> closed,
      Map<SessionVerb, String> closedWhenArchived,
      List<Notice> notices) {}

  private final Fields fields;

  private HarnessInfo(Builder b) {
    this.fields =
        new Fields(
            b.id,
            b.program,
            b.version,
            b.store,
            Map.copyOf(b.doors),
            Map.copyOf(b.closed),
            Map.copyOf(b.closedWhenArchived),
            b.notices);
  }

  /** Starts describing a harness, with every verb available and nothing else known. */
  public static Builder builder(HarnessId id) {
    return new Builder(id);
  }

  /** Starts a description with the values of this one. */
  public Builder toBuilder() {
    Builder builder =
        builder(id()).program(fields.program).version(fields.version).store(fields.store);
    fields.doors.forEach(builder::doors);
    fields.closed.forEach(builder::closed);
    fields.closedWhenArchived.forEach(builder::closedWhenArchived);
    return builder.notices(notices());
  }

  public HarnessId id() {
    return fields.id;
  }

  /** Returns the path of the harness's program, if it was found. */
  public Optional<String> program() {
    return Optional.ofNullable(fields.program);
  }

  /** Returns the version that the harness reports, in its own format. */
  public Optional<String> version() {
    return Optional.ofNullable(fields.version);
  }

  /** Returns the folder, file or URL that conversations are read from. It may not exist yet. */
  public Optional<String> store() {
    return Optional.ofNullable(fields.store);
  }

  /**
   * Returns what the user should know of this installation, such as an untested version.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return fields.notices;
  }

  /** Returns the doors of a verb in the door table, open here or not. */
  public List<SessionDoor> doors(SessionVerb verb) {
    return fields.doors.getOrDefault(verb, List.of());
  }

  /** Returns whether the verb has an open door on this machine. */
  public Availability availability(SessionVerb verb) {
    return closedBy(fields.closed.get(verb));
  }

  /** Returns whether the verb has an open door and makes sense for this row. */
  public Availability availability(SessionVerb verb, SessionRow row) {
    if (!row.ref().harness().equals(id())) {
      return Availability.unavailable("This conversation belongs to " + row.ref().harness() + ".");
    }
    if (fields.closed.containsKey(verb)) {
      return availability(verb);
    }
    if (verb == SessionVerb.RESTORE) {
      return closedBy("It is in the store. A restore is for one that is gone.");
    }
    if (!row.archived()) {
      return closedBy(verb == SessionVerb.UNARCHIVE ? "It is not archived." : null);
    }
    return closedBy(
        verb == SessionVerb.ARCHIVE
            ? "It is archived already."
            : fields.closedWhenArchived.get(verb));
  }

  private static Availability closedBy(@Nullable String reason) {
    return reason == null ? Availability.available() : Availability.unavailable(reason);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HarnessInfo that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "HarnessInfo[" + id() + version().map(version -> " " + version).orElse("") + "]";
  }

  /** Builds the description of a harness. Every verb is available until it is closed. */
  public static final class Builder {
    private final HarnessId id;
    private final Map<SessionVerb, List<SessionDoor>> doors = new EnumMap<>(SessionVerb.class);
    private final Map<SessionVerb, String> closed = new EnumMap<>(SessionVerb.class);
    private final Map<SessionVerb, String> closedWhenArchived = new EnumMap<>(SessionVerb.class);
    private @Nullable String program;
    private @Nullable String version;
    private @Nullable String store;
    private List<Notice> notices = List.of();

    private Builder(HarnessId id) {
      this.id = requireNonNull(id, "id");
    }

    /** Sets the path of the harness's program, or {@code null} if it was not found. */
    public Builder program(@Nullable String program) {
      this.program = program;
      return this;
    }

    /** Sets the version that the harness reports, or {@code null} if it is not known. */
    public Builder version(@Nullable String version) {
      this.version = version;
      return this;
    }

    /** Sets the folder, file or URL that conversations are read from. */
    public Builder store(@Nullable String store) {
      this.store = store;
      return this;
    }

    /**
     * Sets what the user should know of this installation.
     *
     * @since 0.2.0
     */
    public Builder notices(Collection<Notice> notices) {
      this.notices = List.copyOf(notices);
      return this;
    }

    /** Sets a verb's doors, in the order in which they are tried. */
    public Builder doors(SessionVerb verb, List<SessionDoor> doors) {
      this.doors.put(verb, List.copyOf(doors));
      return this;
    }

    /** Marks a verb as unavailable. */
    public Builder closed(SessionVerb verb, String reason) {
      closed.put(verb, requireNonNull(reason, "reason"));
      return this;
    }

    /** Marks every verb as unavailable. */
    public Builder allClosed(String reason) {
      EnumSet.allOf(SessionVerb.class).forEach(verb -> closed(verb, reason));
      return this;
    }

    /** Marks a verb as unavailable for archived conversations. */
    public Builder closedWhenArchived(SessionVerb verb, String reason) {
      closedWhenArchived.put(verb, requireNonNull(reason, "reason"));
      return this;
    }

    /** Returns the description. Later changes to this builder do not affect it. */
    public HarnessInfo build() {
      return new HarnessInfo(this);
    }
  }
}
