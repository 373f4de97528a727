package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.RefText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user called a conversation: an id or a start of one, and perhaps where to look. */
record Name(Place place, String id) {
  /** A harness and a profile. Either may be left open. */
  record Place(@Nullable HarnessId harness, @Nullable String profile) {
    /** Returns whether a word means a harness of this control, with or without an adapter. */
    static boolean isHarness(SessionControl control, String word) {
      try {
        return !control.doors(harnessOf(word), SessionVerb.DELETE).isEmpty();
      } catch (SessionControlException e) {
        if (e.kind() == Reason.Kind.FAILED) {
          throw e;
        }
        return e.reason() != Reason.UNKNOWN_HARNESS;
      }
    }

    /** Reads {@code HARNESS}, or {@code HARNESS/PROFILE} as tables print it. */
    static Place of(String word, @Nullable String profile) {
      String named = RefText.profileIn(word);
      String own = named == null ? profile : named;
      if (profile != null && !profile.equals(own)) {
        throw Cli.invalid(word + " and --profile " + profile + " name different profiles.");
      }
      return new Place(harnessOf(word), own);
    }

    static HarnessId harnessOf(String word) {
      return Converters.harness(RefText.harnessIn(word));
    }

    SessionQuery.Builder query() {
      return SessionQuery.builder()
          .harnesses(harness == null ? List.of() : List.of(harness))
          .profile(profile)
          .limit(ListCommand.PAGE_FOR_ALL);
    }

    boolean holds(SessionRef ref) {
      return (harness == null || harness.equals(ref.harness()))
          && (profile == null || ref.profile().filter(profile.strip()::equals).isPresent());
    }
  }

  /** Takes the name for an exact one of that harness. */
  SessionRef in(HarnessId harness) {
    return SessionRef.of(harness, id, place.profile());
  }

  boolean isIdOf(SessionRef ref) {
    return place.holds(ref) && ref.id().equals(id.strip());
  }

  /** An empty word, as from a shell variable that is not set, is the start of nothing. */
  boolean isStartOf(SessionRef ref) {
    return place.holds(ref) && !id.isBlank() && ref.id().startsWith(id.strip());
  }
}
