/** `npm run soak` plays the whole of each seeded sweep. Otherwise a sample is played, which has each kind of case. */
export const isSoak = Boolean(process.env.REPRISE_SOAK);
