package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.RefText;
import dev.sessioncontrol.internal.Text;
import java.util.List;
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

  /**
   * Reads what {@link #toText} writes, as in {@code hermes/work 20260315_092437_c9a6ff}. White
   * space around the id is dropped, as a control drops it. Nothing is looked up.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} unless there is a harness and an id;
   *     {@code UNKNOWN_HARNESS} as for {@link HarnessId#of}
   * @since 0.2.0
   */
  public static SessionRef parse(String text) {
    List<String> words = RefText.split(text);
    if (words.size() < 2) {
      throw Checks.badArgument(
          Text.quoted(text) + " is not a reference. Write HARNESS ID, or HARNESS/PROFILE ID.");
    }
    String place = words.get(0);
    return of(HarnessId.of(RefText.harnessIn(place)), words.get(1), RefText.profileIn(place));
  }

  /**
   * Returns {@code HARNESS ID} or {@code HARNESS/PROFILE ID}, with any white space or {@code %} in
   * the profile percent-encoded. The text may be stored: later releases {@linkplain #parse parse}
   * it.
   *
   * @since 0.2.0
   */
  public String toText() {
    return RefText.place(this) + " " + id();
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

  /**
   * Returns words for a person. To store a reference use {@link #toText}, which is never ambiguous.
   */
  @Override
  public String toString() {
    return harness() + profile().map(profile -> "/" + profile).orElse("") + " " + id();
  }
}
