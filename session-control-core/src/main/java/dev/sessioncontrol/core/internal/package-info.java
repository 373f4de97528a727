/**
 * The door table, the mutation pipeline and the merged listing. Not an API: anything here may
 * change.
 */
@NullMarked
package dev.sessioncontrol.core.internal;

import org.jspecify.annotations.NullMarked;
