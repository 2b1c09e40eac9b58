export type Order = { id: number; cents: number };
