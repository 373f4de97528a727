package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Compares JSON as the compatibility promise does: an object may gain keys, and nothing else. */
final class JsonAssertions {
  private JsonAssertions() {}

  /** Takes JSON whose keys need no quotes, and whose strings may have single ones. */
  static void assertHolds(JsonNode actual, String expected) throws IOException {
    assertHolds(
        actual,
        Lab.JSON
            .reader()
            .withFeatures(
                JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .readTree(expected));
  }

  /** Takes a tree, or maps and lists. */
  static void assertHolds(JsonNode actual, Object expected) {
    compare(actual, Lab.JSON.valueToTree(expected), "");
  }

  private static void compare(JsonNode whole, JsonNode expected, String pointer) {
    JsonNode actual = whole.at(pointer);
    if (expected.isObject() && actual.isObject()) {
      expected.forEachEntry((key, value) -> compare(whole, value, pointer + "/" + key));
    } else if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
      for (int i = 0; i < expected.size(); i++) {
        compare(whole, expected.get(i), pointer + "/" + i);
      }
    } else {
      assertThat(actual.toString()).as("%s of %s", pointer, whole).isEqualTo(expected.toString());
    }
  }
}
