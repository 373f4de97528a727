/** The fake program that this library's own adapters are tested with. Not an API. */
@NullMarked
package dev.sessioncontrol.testkit.internal;

import org.jspecify.annotations.NullMarked;
