package dev.sessioncontrol.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.Optional;

/** Tells the user of a harness that is newer than any that its adapter was tested on. Pure. */
public final class TestedVersions {
  private TestedVersions() {}

  public static Optional<Notice> notice(HarnessAdapter adapter, String reported) {
    return notice(adapter.id().toString(), adapter.testedVersions(), reported);
  }

  /** Does the same for a part of a harness that has version numbers of its own. */
  public static Optional<Notice> notice(String name, List<String> testedVersions, String reported) {
    Optional<Version> found = Version.find(reported);
    return testedVersions.stream()
        .flatMap(tested -> Version.find(tested).stream())
        .reduce((one, other) -> one.isBefore(other) ? other : one)
        .filter(newest -> found.isPresent() && newest.isBefore(found.get()))
        .map(
            newest ->
                Notice.of(
                    Notice.UNTESTED_VERSION,
                    "%s %s is newer than %s, the newest that this library was tested on."
                        .formatted(name, found.orElseThrow(), newest)));
  }
}
