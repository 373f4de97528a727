package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Identifies one conversation. The id is exact: never a title, a prefix or a list position. */
public final class SessionRef {
  private record Fields(HarnessId harness, String id, @Nullable String profile) {}

  private final Fields fields;

  private SessionRef(HarnessId harness, String id, @Nullable String profile) {
    this.fields = new Fields(requireNonNull(harness, "harness"), requireNonNull(id, "id"), profile);
  }

  /** Returns a reference. The id is checked against the harness's grammar when it is used. */
  public static SessionRef of(HarnessId harness, String id) {
    return new SessionRef(harness, id, null);
  }

  /** Returns a reference into a profile, or into the default one for {@code null}. */
  public static SessionRef of(HarnessId harness, String id, @Nullable String profile) {
    return new SessionRef(harness, id, profile);
  }

  public HarnessId harness() {
    return fields.harness;
  }

  public String id() {
    return fields.id;
  }

  /** Returns the Hermes or orchestrator profile, or the OpenClaw agent. */
  public Optional<String> profile() {
    return Optional.ofNullable(fields.profile);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionRef that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return harness() + profile().map(profile -> "/" + profile).orElse("") + " " + id();
  }
}
