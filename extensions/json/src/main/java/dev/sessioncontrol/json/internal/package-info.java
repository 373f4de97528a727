/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.json.internal;

import org.jspecify.annotations.NullMarked;
